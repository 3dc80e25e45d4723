-- Bayes' theorem with one parameter: a count in one bin sharpens a weighing of the detector's water.
-- In one dimension the posterior can be integrated on a grid, which checks the Monte Carlo answer.
--
--   bin/ergodic examples/talk/water_mass.lua [figure.png]

local mc = require "ergodic"
local figure = ...

local WEIGHED, WEIGHING_ERROR = 1910.4, 10.8 -- kg
local BACKGROUND, EVENTS_PER_KG, OBSERVED = 2000, 15, 30900

local model = {
  names = { "water_mass" },
  genprior = function() return mc.normal.draw(WEIGHED, WEIGHING_ERROR) end,
  logprior = function(mass) return mc.normal.logpdf(mass, WEIGHED, WEIGHING_ERROR) end,
  loglik = function(mass, count) return mc.poisson.logpdf(count, BACKGROUND + EVENTS_PER_KG * mass) end,
}

local function unnormalised(mass)
  return math.exp(model.logprior(mass) + model.loglik(mass, OBSERVED))
end

local function integral(g)
  local step, total = 0.5, 0
  for mass = 1800, 2030, step do
    total = total + g(mass) * unnormalised(mass) * step
  end
  return total
end

local evidence = integral(function() return 1 end)
local mean = integral(function(mass) return mass end) / evidence
local sd = math.sqrt(integral(function(mass) return (mass - mean) ^ 2 end) / evidence)

local fit = mc.sample(model, { data = OBSERVED, kernel = mc.metropolis{ scale = 20 }, draws = 10000, seed = 1 })
local sampled = fit:summary().water_mass

print(("prior       %.2f +- %.2f kg"):format(WEIGHED, WEIGHING_ERROR))
print(("quadrature  %.2f +- %.2f kg"):format(mean, sd))
print(("Metropolis  %.2f +- %.2f kg (Monte Carlo error %.2f)"):format(sampled.mean, sampled.sd, sampled.mcse_mean))

mc.plot({
  { histogram = fit:draws("water_mass"), label = "Metropolis" },
  { curve = function(mass) return unnormalised(mass) / evidence end, label = "quadrature" },
  { curve = function(mass) return math.exp(model.logprior(mass)) end, from = 1870, to = 1955, label = "prior" },
}, { title = "The water mass after one bin", xlabel = "kg", file = figure })

return { quadrature = { mean = mean, sd = sd }, sampled = sampled }
