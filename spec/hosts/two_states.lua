-- Seeded work of each kind. Returns the bits of its results.

local densities = require "hosts.densities"
local mc = require "ergodic"

local model = {
  params = { mu = mc.real(), sigma = mc.positive() },
  genprior = function() return { mu = mc.normal.draw(0, 10), sigma = mc.gamma.draw(2, 1) } end,
  gendata = function(p) return mc.normal.draw(p.mu, p.sigma, 20) end,
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 10) + mc.gamma.logpdf(p.sigma, 2, 1) end,
  loglik = function(p, y) return mc.normal.logpdf(y, p.mu, p.sigma) end,
  derived = function(p) return { noise = p.mu + math.random() } end,
}
local in_c = { target = function() return densities.normal{ 1, 2, gradient = true, threads = true } end }

mc.seed(1)
local y = model.gendata({ mu = 1, sigma = 2 })
local results = {
  mc.sample(model, { data = y, workers = 2 }):summary().noise.ess_bulk,
  mc.sample(model, { data = y, compile = false, draws = 200 }):summary().mu.mean,
  mc.sample(in_c, { workers = 2 }):summary()["theta[2]"].sd,
  mc.check_mcmc(model, { kernel = mc.metropolis{ scale = 1 }, thinning = 3, n = 200 }).p_value,
  mc.check_mc_iid_ks(function(n) return mc.gamma.draw(3, 1, n) end, function(x) return mc.gamma.cdf(x, 3, 1) end)
    .p_value,
  mc.sum(mc.poisson.draw(40, 10000)) + mc.poisson.logpdf(3, 2.5) + mc.beta.quantile(0.3, 2, 5),
}
for i, result in ipairs(results) do
  results[i] = ("%a"):format(result)
end
return table.concat(results, " ")
