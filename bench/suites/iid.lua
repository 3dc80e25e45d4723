-- One look of each iid test at a million draws, drawing included, beside R's tests.

local harness = require "bench.harness"
local mc = require "ergodic"

local N = 1000000

local r = harness.r([[
n <- 1e6
prob <- dbinom(0:20, 20, 0.5)
report("ks", seconds(function() ks.test(rnorm(n), pnorm)))
report("chisq", seconds(function() suppressWarnings(chisq.test(tabulate(rbinom(n, 20, 0.5) + 1, 21), p = prob))))
report("t", seconds(function() t.test(rnorm(n))))
]])

local prob = {}
for k = 0, 20 do
  prob[k + 1] = mc.binomial.pdf(k, 20, 0.5)
end

local function normal(n) return mc.normal.draw(0, 1, n) end
local function binomial(n) return mc.binomial.draw(20, 0.5, n) end
local function normal_cdf(x) return mc.normal.cdf(x, 0, 1) end

local function one_look(expect, sampler, claim)
  return harness.seconds(function() expect(sampler, claim, { n = N, maxseqsteps = 1, seed = 1 }) end)
end

harness.heading("Tests of independent draws, n = 1,000,000")
harness.compare("KS, normal", one_look(mc.expect_mc_iid_ks, normal, normal_cdf), "R ks.test", r.ks, 2)
harness.compare("Chi-square, binomial", one_look(mc.expect_mc_iid_chisq, binomial, prob), "R chisq.test", r.chisq, 2)
harness.compare("Mean, normal", one_look(mc.expect_mc_iid_mean, normal, 0), "R t.test", r.t, 2)
