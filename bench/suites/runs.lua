-- What streaming to disk costs, and whether its memory stays flat.

local harness = require "bench.harness"
local mc = require "ergodic"

local MOST_GROWTH = 1.25

local folder = assert(io.popen("mktemp -d")):read("l")
local prefix = folder .. "/run"

local function clear()
  assert(os.execute(("rm -f %s/*"):format(folder)))
end

local function wall_seconds(job) return harness.wall_seconds(job, clear) end

local function normal(x) return mc.normal.logpdf(x, 0, 1) end

local function zeros(count)
  local values = {}
  for i = 1, count do
    values[i] = 0
  end
  return values
end

local cases = {
  { "NUTS, 100 parameters, 4 x 10,000 draws", { init = zeros(100), draws = 10000 } },
  { "Metropolis, 2 parameters, 4 x 1,000,000 draws", { init = zeros(2), draws = 1000000, kernel = mc.metropolis() } },
  { "closures, 10 parameters, 4 x 5,000 draws", { init = zeros(10), draws = 5000, compile = false } },
}

harness.heading("Streaming to disk")
for _, case in ipairs(cases) do
  local name, opts = case[1], case[2]
  opts.seed, opts.progress = 1, false
  local in_memory = wall_seconds(function() mc.sample(normal, opts) end)
  local then_saved = wall_seconds(function() mc.sample(normal, opts):save(prefix) end)
  opts.output = prefix
  local streamed = wall_seconds(function() mc.sample(normal, opts) end)
  harness.compare(name, streamed, "in memory, no files", in_memory)
  harness.compare(name, streamed, "in memory, then fit:save", then_saved, 0.5)
end

local PEAK_SCRIPT = [[
local mc = require "ergodic"
mc.sample(function(x) return -x[1] ^ 2 - x[2] ^ 2 end,
  { init = { 0, 0 }, kernel = mc.metropolis(), draws = %d, output = %q, seed = 1, progress = false })
print(io.open("/proc/self/status"):read("a"):match("VmHWM:%%s*(%%d+)"))
]]

local function peak_megabytes(draws, output)
  clear()
  local process <close> = assert(io.popen(("%s -e '%s'"):format(arg[-1], PEAK_SCRIPT:format(draws, output))))
  return process:read("n") / 1024
end

print("\n| Draws in each of 4 chains | Peak memory with output | In memory | Target |\n|--:|--:|--:|---|")
local first
for _, draws in ipairs({ 100000, 1000000, 4000000 }) do
  local peak = peak_megabytes(draws, prefix)
  first = first or peak
  local verdict = ("at most %.2fx the first"):format(MOST_GROWTH)
  if peak > MOST_GROWTH * first then
    verdict, harness.missed = verdict .. " MISSED", harness.missed + 1
  end
  print(("| %d | %.1f MB | %.1f MB | %s |"):format(draws, peak, peak_megabytes(draws, nil), verdict))
end
assert(os.execute("rm -r " .. folder))
