-- Why the step size matters. Small steps are nearly all accepted and go nowhere; large ones are
-- nearly all rejected. Either way successive draws are alike, and are worth few independent ones.
--
--   bin/ergodic examples/talk/step_size.lua [figure.png]

local mc = require "ergodic"
local figure = ...

local function log_density(p) return -(p.x ^ 2 + p.y ^ 2) / 8 end

local results, layers = {}, {}
for i, scale in ipairs({ 0.2, 3.5, 30 }) do
  local fit = mc.sample(log_density, {
    kernel = mc.metropolis{ scale = scale }, init = { x = -10, y = -10 },
    chains = 1, warmup = 5000, draws = 100000, seed = 1,
  })
  local ess = fit:summary().x.ess_bulk
  local correlations = mc.autocorrelation(fit:draws("x"), 200)
  print(("step %4.1f  %4.1f%% accepted  lag-1 autocorrelation %.3f  worth %5.0f independent draws"):format(
    scale, 100 * fit.acceptance, correlations[1], ess))
  results[i] = { scale = scale, acceptance = fit.acceptance, ess = ess, lag_one = correlations[1] }
  layers[i] = { y = correlations, style = "lines", label = ("step %g"):format(scale) }
end

mc.plot(layers, { title = "Autocorrelation of x", xlabel = "lag", file = figure })

return results
