-- What an analyst does with the cross-section fit, a line or two each.
--
--   bin/ergodic examples/nc1pi0/analysis.lua

local mc = require "ergodic"

local folder = debug.getinfo(1, "S").source:match("^@(.*/)") or ""
local nc1pi0 = dofile(folder .. "model.lua")
local model, counts = nc1pi0.model, nc1pi0.counts
local XSEC = "sigma_nc1pi0"

-- The fit. Its parameters have the names in parameters.csv.
local fit = mc.sample(model, { data = counts, seed = 1 })
print(fit)

-- Any quantile, and a highest-density interval.
local upper_limit = fit:quantile(XSEC, 0.9)
local low, high = fit:hdi(XSEC, 0.683)
print(("\nCross-section: %.3g to %.3g cm^2 (68.3%%); below %.3g (90%%)"):format(low, high, upper_limit))

-- The posterior mode.
local mode = fit:mode()
print(("At the mode: %.3g cm^2"):format(mode.values[XSEC]))

-- Covariance and correlation.
local covariance = fit:covariance()
local correlation = fit:correlation { XSEC, "flux_10" }[1][2]
print(("Its correlation with flux_10: %.2f"):format(correlation))

-- The statistical error alone: every other parameter is held at its best value.
local others = {}
for _, name in ipairs(fit.names) do
  others[name] = name ~= XSEC and mode.values[name] or nil
end
local statistical = mc.sample(model, { data = counts, fixed = others, seed = 1 })
print(("Its error: %.2g in all, %.2g statistical"):format(fit:summary()[XSEC].sd, statistical:summary()[XSEC].sd))

-- The sensitivity, from a fit to the expected (Asimov) data.
local asimov = mc.sample(model, { data = nc1pi0.expected_counts(nc1pi0.prior_mean), seed = 1 })
print(("Expected before the data were seen: %.2g\n"):format(asimov:summary()[XSEC].sd))

-- Pulls and shrinkage against the prior.
local pulls = fit:pulls { prior_mean = nc1pi0.prior_mean, prior_sd = nc1pi0.prior_sd }
print(pulls)

-- Another prior, without sampling again: a flat one on the cross-section, which is parameter 52.
local flat = fit:reweight(function(theta) return model.logprior(theta) - mc.normal.logpdf(theta[52], 1e-39, 3e-40) end)
print(("\nWith a flat prior: %.3g cm^2 (effective size %.0f, Pareto k %.2f)\n")
  :format(flat:summary()[XSEC].mean, flat.ess, flat.pareto_k))

-- Does the model fit? Pearson's chi-square, for the data and for replicas of them.
local check = fit:predictive_check(function(theta, observed)
  local chi_square = 0
  for bin, expected in ipairs(nc1pi0.expected_counts(theta)) do
    chi_square = chi_square + (observed[bin] - expected) ^ 2 / expected
  end
  return chi_square
end)
print(check)

return {
  fit = fit, upper_limit = upper_limit, interval = { low, high }, mode = mode, covariance = covariance,
  correlation = correlation, statistical = statistical, asimov = asimov, pulls = pulls, flat = flat, check = check,
}
