-- Scalar calls, as closures make them, in units of one call to math.exp.

local harness = require "bench.harness"
local mc = require "ergodic"

local CALLS = 100000

---Seconds per call. The first argument changes, so that nothing can be remembered between calls.
local function per_call(f, firsts, ...)
  local others = (", %s"):rep(select("#", ...)):format(...)
  local loop = assert(load(("local f, firsts = ... for i = 1, #firsts do f(firsts[i]%s) end"):format(others)))
  return harness.seconds(function() loop(f, firsts) end) / #firsts
end

local function spread(lo, hi) return mc.uniform.draw(lo, hi, CALLS) end

mc.seed(1)
local scalar_cases = {
  { "normal.draw", 2, mc.normal.draw, spread(-1, 1), 2.5 },
  { "normal.logpdf", 2, mc.normal.logpdf, spread(-3, 3), 0.5, 2.5 },
  { "gamma.draw, shape 2 to 5", 4, mc.gamma.draw, spread(2, 5), 1.5 },
  { "gamma.draw, shape 0.2 to 1", 4, mc.gamma.draw, spread(0.2, 1), 1.5 },
  { "poisson.draw, mean 1 to 10", 4, mc.poisson.draw, spread(1, 10) },
  { "poisson.draw, mean 10 to 100", 4, mc.poisson.draw, spread(10, 100) },
  { "poisson.logpdf", 4, mc.poisson.logpdf, mc.poisson.draw(7.5, CALLS), 7.5 },
  { "binomial.draw, size 5 to 30", 5, mc.binomial.draw, mc.integer.draw(5, 30, CALLS), 0.3 },
  { "binomial.draw, size 40 to 1000", 5, mc.binomial.draw, mc.integer.draw(40, 1000, CALLS), 0.3 },
  { "beta.logpdf", 8, mc.beta.logpdf, spread(0, 1), 2.5, 4.5 },
}

harness.heading("Scalar calls")
local exponents = spread(-3, 3)
for _, case in ipairs(scalar_cases) do
  local units = case[2]
  local ours, unit = harness.in_turn(function() return per_call(table.unpack(case, 3)) end,
    function() return per_call(math.exp, exponents) end)
  harness.compare(case[1], ours, units .. " calls of math.exp", units * unit, 1)
end
