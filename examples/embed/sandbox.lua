-- Samples a model and tests a kernel in a host that has no io, os or debug library and no files.
--
--   build/embed/host examples/embed/sandbox.lua

local mc = require "ergodic"

local model = {
  params = { mu = mc.real(), sigma = mc.positive() },
  genprior = function() return { mu = mc.normal.draw(0, 10), sigma = mc.gamma.draw(2, 1) } end,
  gendata = function(p) return mc.normal.draw(p.mu, p.sigma, 6) end,
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 10) + mc.gamma.logpdf(p.sigma, 2, 1) end,
  loglik = function(p, y) return mc.normal.logpdf(y, p.mu, p.sigma) end,
}

local fit = mc.sample(model, { data = { 1.2, 0.4, 2.9, 1.7, 0.8, 2.2 }, seed = 1 })
print(fit)
print(mc.expect_mcmc(model, { kernel = mc.metropolis{ scale = 1 }, seed = 1 }))

-- What needs a missing library says so.
local _, refusal = pcall(fit.save, fit, "draws")
print(refusal)
