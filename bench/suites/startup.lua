-- What each way in costs, as whole processes.

local harness = require "bench.harness"

local lua = arg[-1]

---The CPU seconds that a shell command takes, over several runs.
local function command_seconds(command, runs)
  local script = ("TIMEFORMAT='%%3U %%3S'; time for ((i = 0; i < %d; i++)); do %s >/dev/null || exit; done")
  local process <close> = assert(io.popen(("bash -c %q 2>&1"):format(script:format(runs, command))))
  local output = process:read("a")
  local user, system = output:match("^(%S+) (%S+)\n$")
  return (assert(tonumber(user), output) + tonumber(system)) / runs
end

local bare = command_seconds(lua .. " -e ''", 200)
local loaded = command_seconds(lua .. " -l ergodic -e ''", 200)

harness.heading("Starting", { "Command", "Time", "Starts of the bare interpreter", "Target" })
harness.row({ "`lua5.4`", harness.duration(bare), "1", "" })
harness.row({ '`require "ergodic"`', harness.duration(loaded), ("%.1f"):format(loaded / bare),
  loaded <= 5 * bare and "5" or "5 MISSED" })
local command = command_seconds(lua .. " bin/ergodic /dev/null", 100)
harness.row({ "`ergodic`, an empty script", harness.duration(command), ("%.1f"):format(command / bare), "" })

local reserved = os.tmpname()
local path = reserved .. ".lua" -- busted skips any other file

---The same job as a script, through the command, at its prompt and as a spec.
local function compare_ways(job, source)
  local row = { job }
  for _, way in ipairs({
    { lua .. " %s", "%s" },
    { lua .. " bin/ergodic %s", "%s" },
    { lua .. " bin/ergodic < %s", "%s" },
    { "busted %s", "it('runs', function() %s end)" },
  }) do
    local file = assert(io.open(path, "w"))
    assert(file:write(way[2]:format('local mc = require "ergodic"; print("started"); ' .. source), "\n"))
    file:close()
    local trial <close> = assert(io.popen(way[1]:format(path)))
    assert(trial:read("a"):find("started"), way[1] .. " did not run the job")
    row[#row + 1] = harness.duration(command_seconds(way[1]:format(path), 3))
  end
  harness.row(row)
end

harness.heading("Ways in, start included", { "Job", "Script", "`ergodic` script", "`ergodic` prompt", "busted" })
compare_ways("Nothing", "")
compare_ways("Sample a normal, and print it",
  "print(mc.sample(function(x) return -x * x / 2 end, { init = 0, seed = 1 }))")
compare_ways("Sample nc1pi0, and print it", 'local it = dofile("examples/nc1pi0/model.lua"); '
  .. "print(mc.sample(it.model, { data = it.counts, seed = 1 }))")
compare_ways("Test the vignette's sampler",
  'mc.expect_mcmc(require("examples.vignette.models").random_scan, { thinning = 1000, seed = 1 })')
os.remove(path)
os.remove(reserved)
