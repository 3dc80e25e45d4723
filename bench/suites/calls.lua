-- The calls that no other suite times: constructors and other small calls, and pictures that gnuplot draws.

local fits = require "bench.fits"
local harness = require "bench.harness"
local mc = require "ergodic"

mc.seed(1)

local function identity(n)
  local rows = {}
  for i = 1, n do
    rows[i] = mc.bernoulli.draw(0, n)
    rows[i][i] = 1
  end
  return rows
end

local function names(n)
  local list = {}
  for i = 1, n do
    list[i] = ("theta[%d]"):format(i)
  end
  return list
end

local function constructors(n)
  local cov, scales, on, parts = identity(n), mc.uniform.draw(1, 2, n), names(n), {}
  for i = 1, n do
    parts[i] = mc.slice { on = on[i] }
  end
  return {
    { "`mc.real`", function() mc.real(n) end },
    { "`mc.positive`", function() mc.positive(n) end },
    { "`mc.interval`", function() mc.interval(0, 1, n) end },
    { "`mc.discrete`", function() mc.discrete(n) end },
    { "`mc.ordered`", function() mc.ordered(n) end },
    { "`mc.simplex`", function() mc.simplex(n) end },
    { "`mc.metropolis`, n scales", function() mc.metropolis { scale = scales } end },
    { "`mc.metropolis`, an n x n `cov`", function() mc.metropolis { cov = cov } end },
    { "`mc.adaptive_metropolis`, `on` n names", function() mc.adaptive_metropolis { on = on } end },
    { "`mc.slice`, `on` n names", function() mc.slice { on = on } end },
    { "`mc.nuts`, `on` n names", function() mc.nuts { on = on } end },
    { "`mc.gibbs`, n parts", function() mc.gibbs(parts) end },
  }
end

harness.heading("Constructors", { "Call", "n = 10", "n = 1,000", "Peak MB" })
local large = constructors(1000)
for index, small in ipairs(constructors(10)) do
  local before, after = harness.seconds(small[2]), harness.seconds(large[index][2])
  harness.row({ small[1], harness.duration(before), harness.duration(after), harness.peak() })
end

local CALLS = 10000
local values = mc.normal.draw(0, 1, CALLS)

local function per_call(f)
  return harness.seconds(function()
    for i = 1, CALLS do
      f(values[i], 0, 1, 2)
    end
  end) / CALLS
end

local function if_less(a, b, x, y)
  if a < b then
    return x
  end
  return y
end

local function stop_a_run(draws)
  local steps = 0
  local function step()
    steps = steps + 1
    return steps <= draws and math.random() or error("stop")
  end
  pcall(mc.sample, { stepMCMC = step }, { init = 0, chains = 1, warmup = 0, draws = 2 * draws })
end

harness.heading("Small calls")
harness.compare("`mc.seed`", harness.seconds(function() mc.seed(7) end), "R `set.seed`",
  harness.r('report("seed", seconds(function() set.seed(7)))').seed, 2)
harness.compare("`mc.if_less`", per_call(mc.if_less), "a Lua function", per_call(if_less))
stop_a_run(40000)
harness.row({ "`mc.interrupted`, 40,000 draws", harness.duration(harness.seconds(mc.interrupted)), "", "", "", "",
  harness.peak() })

-- R takes minutes over a long trace as PNG, so that pair is left out.
local PICTURES = {
  { "trace", "svg" }, { "trace", "pdf" }, { "histogram", "png" }, { "histogram", "svg" }, { "histogram", "pdf" },
}
local R_CALLS = { trace = { "matplot", 'type = "l", lty = 1' }, histogram = { "hist", "50" } }
local R_PICTURE = [[
x <- matrix(rnorm(%d), ncol = 4); path <- tempfile()
report("time", seconds(function() { %s(path); %s(x, %s); dev.off() }))
]]

local scratch = os.tmpname()
harness.heading("Pictures in files, gnuplot's start included")
local bare_start = harness.wall_seconds(function() os.execute("gnuplot --default-settings </dev/null") end)
harness.row({ "gnuplot, drawing nothing", harness.duration(bare_start), "", "", "", "", "" })
for _, draws in ipairs({ 4000, 400000 }) do
  local fit = fits.maker(1, draws)()
  for _, picture in ipairs(PICTURES) do
    local kind, extension = table.unpack(picture)
    local file, peer, arguments = scratch .. "." .. extension, table.unpack(R_CALLS[kind])
    local ours = harness.wall_seconds(function() fit:plot(kind, { file = file }) end)
    local theirs = harness.r(R_PICTURE:format(draws, extension, peer, arguments)).time
    harness.compare(("`fit:plot`, %s of %s draws, %s"):format(kind, harness.count(draws), extension:upper()), ours,
      ("R `%s`"):format(peer), theirs, 2)
    os.remove(file)
  end
end
os.remove(scratch)
