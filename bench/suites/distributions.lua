-- Scalar calls in units of one call to math.exp, and calls on arrays beside R's.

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
  local allowed = units * per_call(math.exp, exponents)
  harness.compare(case[1], per_call(table.unpack(case, 3)), units .. " calls of math.exp", allowed, 1)
end

local LENGTH = 100000

-- Our family and parameters, then R's.
local array_cases = {
  { "normal", { 1, 2 }, "norm", "1, 2" },
  { "uniform", { 1, 3 }, "unif", "1, 3" },
  { "exponential", { 2 }, "exp", "2" },
  { "gamma", { 3.5, 2 }, "gamma", "3.5, 2" },
  { "beta", { 2.5, 4.5 }, "beta", "2.5, 4.5" },
  { "student_t", { 5, 0, 1 }, "t", "5" },
  { "cauchy", { 1, 2 }, "cauchy", "1, 2" },
  { "lognormal", { 1, 2 }, "lnorm", "1, 2" },
  { "weibull", { 1.5, 2 }, "weibull", "1.5, 2" },
  { "logistic", { 1, 2 }, "logis", "1, 2" },
  { "poisson", { 4 }, "pois", "4" },
  { "poisson", { 300 }, "pois", "300" },
  { "binomial", { 100, 0.3 }, "binom", "100, 0.3" },
  { "negative_binomial", { 3, 0.2 }, "nbinom", "3, 0.2" },
  { "geometric", { 0.2 }, "geom", "0.2" },
}

local R_JOBS = [[
n <- LENGTH; x <- rFAMILY(n, PARAMETERS); u <- runif(n)
report("draw", seconds(function() rFAMILY(n, PARAMETERS)))
report("logpdf", seconds(function() sum(dFAMILY(x, PARAMETERS, log = TRUE))))
report("cdf", seconds(function() pFAMILY(x, PARAMETERS)))
report("quantile", seconds(function() qFAMILY(u, PARAMETERS)))
]]

harness.heading("Arrays of 100,000")
local probabilities = mc.uniform.draw(0, 1, LENGTH)

-- Lua's own table.move shows the least that reading one array and writing another can cost.
local copy = mc.uniform.draw(0, 1, LENGTH)
harness.compare("the floor for cdf and quantile: table.move",
  harness.seconds(function() table.move(probabilities, 1, LENGTH, 1, copy) end), "R punif",
  harness.r(("u <- runif(%d); report('cdf', seconds(function() punif(u)))"):format(LENGTH)).cdf)

for _, case in ipairs(array_cases) do
  local family, parameters = mc[case[1]], case[2]
  local with_length = table.move(parameters, 1, #parameters, 1, {})
  with_length[#parameters + 1] = LENGTH
  local x = family.draw(table.unpack(with_length))
  local theirs = harness.r((R_JOBS:gsub("%u%u+", { LENGTH = LENGTH, FAMILY = case[3], PARAMETERS = case[4] })))
  for _, job in ipairs {
    { "draw", "r", with_length },
    { "logpdf", "d", { x, table.unpack(parameters) } },
    { "cdf", "p", { x, table.unpack(parameters) } },
    { "quantile", "q", { probabilities, table.unpack(parameters) } },
  } do
    local ours = harness.seconds(function() family[job[1]](table.unpack(job[3])) end)
    local label = ("%s.%s (%s)"):format(case[1], job[1], table.concat(parameters, ", "))
    harness.compare(label, ours, "R " .. job[2] .. case[3], theirs[job[1]], 2)
  end
end
