-- Does the model fit? Simulate data from each posterior draw, and see how often they look more
-- extreme than the real data. A p-value near 0 or 1 shows a misfit; any other does not prove a fit.
--
--   bin/ergodic examples/talk/predictive_check.lua [figure.png]

local mc = require "ergodic"
local figure = ...

local counts = { 41, 29, 33, 20, 24, 13, 17, 9, 12, 7 } -- a falling spectrum

-- Poisson counts around `shape(bin)` times an unknown rate.
local function spectrum_model(shape)
  local function expected(p)
    local means = {}
    for bin = 1, #counts do
      means[bin] = p.rate * shape(bin)
    end
    return means
  end
  return {
    params = { rate = mc.positive() },
    logprior = function(p) return mc.gamma.logpdf(p.rate, 2, 0.05) end,
    loglik = function(p, y) return mc.poisson.logpdf(y, expected(p)) end,
    gendata = function(p) return mc.poisson.draw(expected(p)) end,
  }, expected
end

local function check(label, shape)
  local model, expected = spectrum_model(shape)
  local function chi_square(p, y)
    local total = 0
    for bin, mean in ipairs(expected(p)) do
      total = total + (y[bin] - mean) ^ 2 / mean
    end
    return total
  end
  local result = mc.sample(model, { data = counts, seed = 1 }):predictive_check(chi_square)
  print(("%-8s Bayesian p-value %.3f"):format(label, result.p_value))
  return result
end

local good = check("falling", function(bin) return math.exp(-bin / 6) end)
local wrong = check("flat", function() return 1 end)

mc.plot({
  { x = good.observed, y = good.replicated, style = "points", label = "falling" },
  { x = wrong.observed, y = wrong.replicated, style = "points", label = "flat" },
  { curve = function(x) return x end, from = 0, to = 35, label = "equal" },
}, { title = "Chi-square of each draw", xlabel = "observed data", ylabel = "simulated data", file = figure })

return { good = good, wrong = wrong }
