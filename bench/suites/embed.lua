-- The same jobs in a C host and in a script, and a density written in C beside the recorded one.

local harness = require "bench.harness"
local mc = require "ergodic"

local build = os.getenv("ERGODIC_BUILD") or "build"

---@return { job: string, seconds: number }[]
local function time_jobs(program)
  local process <close> = assert(io.popen(("LC_ALL=C '%s' bench/embed_jobs.lua"):format(program)))
  local rows = {}
  for job, seconds in process:read("a"):gmatch("([^\t\n]+)\t(%S+)") do
    rows[#rows + 1] = { job = job, seconds = tonumber(seconds) }
  end
  return assert(rows[1] and rows, program .. " failed")
end

---The programs take turns, as in harness.in_turn, and each job keeps its least time.
local function time_in_turn(programs)
  local best = {}
  for _ = 1, 5 do
    for number, program in ipairs(programs) do
      local rows = time_jobs(program)
      for i, row in ipairs(best[number] or {}) do
        rows[i].seconds = math.min(rows[i].seconds, row.seconds)
      end
      best[number] = rows
    end
  end
  return table.unpack(best)
end

local script, linked, hooked = time_in_turn { arg[-1], build .. "/hosts/probe", build .. "/embed/host" }

harness.heading("A statically linked host")
for i, row in ipairs(linked) do
  harness.compare(row.job, row.seconds, "a script", script[i].seconds, 0.8)
end

harness.heading("The example host, whose count hook slows Lua's interpreter")
for i, row in ipairs(hooked) do
  harness.compare(row.job, row.seconds, "a script", script[i].seconds)
end

local in_c, counts = dofile("examples/embed/nc1pi0.lua")
local in_lua = dofile("examples/nc1pi0/model.lua").model

harness.heading("nc1pi0 written in C")
for _, case in ipairs({
  { "NUTS, 4 chains of 1,000 draws", { kernel = mc.nuts{} } },
  { "Adaptive Metropolis, 20,000 steps",
    { kernel = mc.adaptive_metropolis{}, chains = 1, warmup = 10000, draws = 10000 } },
}) do
  local opts = case[2]
  opts.data, opts.workers, opts.seed, opts.progress = counts, 1, 1, false
  harness.compare(case[1], harness.seconds(function() mc.sample(in_c, opts) end),
    "the recorded Lua model", harness.seconds(function() mc.sample(in_lua, opts) end))
end
