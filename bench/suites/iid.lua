-- One look of each test of independent draws, drawing included, beside R's tests.

local floors = require "bench.floors"
local mc = require "ergodic"
local sizes = require "bench.sizes"

local prob = {}
for k = 0, 20 do
  prob[k + 1] = mc.binomial.pdf(k, 20, 0.5)
end

local function normal(n) return mc.normal.draw(0, 1, n) end
local function binomial(n) return mc.binomial.draw(20, 0.5, n) end
local function normal_cdf(x) return mc.normal.cdf(x, 0, 1) end
local function z_test(n) return 2 * mc.normal.sf(math.abs(mc.sum(normal(n))) / math.sqrt(n), 0, 1) end

local function cases(n)
  local opts, floor = { n = n, maxseqsteps = 1, seed = 1 }, floors(n).both
  return {
    { "`expect_mc_iid_ks`", function() mc.expect_mc_iid_ks(normal, normal_cdf, opts) end,
      "ks.test", "ks.test(rnorm(n), pnorm)" },
    { "`expect_mc_iid_chisq`", function() mc.expect_mc_iid_chisq(binomial, prob, opts) end,
      "chisq.test", "suppressWarnings(chisq.test(tabulate(rbinom(n, 20, 0.5) + 1, 21), p = prob))" },
    { "`expect_mc_iid_mean`", function() mc.expect_mc_iid_mean(normal, 0, opts) end,
      "t.test", "t.test(rnorm(n))", floor = floor },
    { "`expect_mc_test`", function() mc.expect_mc_test(z_test, opts) end,
      "Lua: the p-value alone", function() z_test(n) end, target = false },
  }
end

sizes { title = "Tests of n independent draws", small = 1000, large = 1000000, cases = cases,
  r = "prob <- dbinom(0:20, 20, 0.5)" }
