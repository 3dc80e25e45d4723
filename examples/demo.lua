-- The two jobs in brief: sample a posterior, and test a sampler. `make demo` runs it.

local mc = require "ergodic"

local folder = debug.getinfo(1, "S").source:match("^@(.*/)") or ""

print("1. A neutrino cross-section: 135 correlated parameters, fitted to 120 Poisson counts.\n")

local nc1pi0 = dofile(folder .. "nc1pi0/model.lua")
local fit = mc.sample(nc1pi0.model, { data = nc1pi0.counts, seed = 1 })
print(fit)

local mass, cross_section = fit:summary().water_mass, fit:summary().sigma_nc1pi0
print(("\nWater mass:    %.1f +- %.1f kg"):format(mass.mean, mass.sd))
print(("Cross-section: %.2e +- %.1e cm^2"):format(cross_section.mean, cross_section.sd))

local samplers = dofile(folder .. "vignette/models.lua")

print("\n2. A Gibbs sampler that is right.\n")
local right = mc.check_mcmc(samplers.random_scan, { thinning = 100, seed = 1 })
print(right)

print("\n3. The same sampler with a slip, standard deviations in place of variances, which should be caught.\n")
local wrong = mc.check_mcmc(samplers.wrong_variance, { thinning = 100, seed = 1 })
print(wrong)

assert(fit.converged and right.ok and wrong.verdict == "fail", "the demo did not go as it should")
