-- The vignette's sampler tests, per kernel step, beside the same Gibbs steps alone in R.

local harness = require "bench.harness"
local mc = require "ergodic"
local model = require("examples.vignette.models").random_scan

local SEEDS = 10

local r = harness.r([[
update <- function(y, other) rnorm(1, 100 * (y - other) / 100.1, sqrt(1 / (1 / 100 + 1 / 0.1)))
scan <- function(theta, y, thinning) {
  for (step in 1:thinning) {
    i <- sample.int(2, 1)
    theta[i] <- update(y, theta[i %% 2 + 1])
  }
  theta
}
report("step", seconds(function() scan(c(1, 2), 3, 10000)) / 10000)
]])

---Everything that the test does is charged to its steps.
local function seconds_per_step(check, opts)
  local steps
  local seconds = harness.seconds(function()
    steps = 0
    for seed = 1, SEEDS do
      opts.seed = seed
      steps = steps + check(model, opts).steps
    end
  end)
  return seconds / steps
end

local function compare(job, check, opts, target)
  harness.compare(job, seconds_per_step(check, opts), "R, the steps alone", r.step, target)
end

harness.heading("Testing the vignette's Gibbs sampler, per step")
compare("`expect_mcmc`, thinning 100", mc.check_mcmc, { thinning = 100 }, 25)
compare("the same, `gandy_scott`", mc.check_mcmc, { thinning = 100, method = "gandy_scott" }, 25)
compare("`expect_mcmc_reversible`, thinning 10", mc.check_mcmc_reversible, { thinning = 10 }, 2)
compare("the same, `gandy_scott`", mc.check_mcmc_reversible, { thinning = 10, method = "gandy_scott" }, 2)
