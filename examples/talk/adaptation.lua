-- Adaptive Metropolis tunes its step to accept 44% of proposals in one dimension and 23.4% from
-- five up. It also learns the posterior's covariance, so it can stride along a narrow ridge where
-- a round proposal must creep.
--
--   bin/ergodic examples/talk/adaptation.lua [figure.png]

local mc = require "ergodic"
local figure = ...

local CORRELATION = 0.99

-- Five standard normals, each closely tied to the one before.
local function ridge(x)
  local total = mc.normal.logpdf(x[1], 0, 1)
  for i = 2, #x do
    total = total + mc.normal.logpdf(x[i], CORRELATION * x[i - 1], math.sqrt(1 - CORRELATION ^ 2))
  end
  return total
end

local function run(label, kernel, init)
  local fit = mc.sample(ridge, { kernel = kernel, init = init, draws = 20000, seed = 1 })
  print(("%-24s %4.1f%% accepted  worth %5.0f independent draws"):format(label, 100 * fit.acceptance,
    fit:summary()["theta[1]"].ess_bulk))
  return fit
end

local fits = {
  single = run("adaptive, 1 parameter", mc.adaptive_metropolis{}, { 0 }),
  adaptive = run("adaptive, 5 parameters", mc.adaptive_metropolis{}, { 0, 0, 0, 0, 0 }),
  round = run("round, 5 parameters", mc.metropolis{ scale = 0.13 }, { 0, 0, 0, 0, 0 }),
}

local function trace(name)
  return { y = table.move(fits[name]:draws("theta[1]", 1), 1, 1000, 1, {}), style = "lines", label = name }
end
mc.plot({ trace("adaptive"), trace("round") }, { title = "theta[1] on the ridge", xlabel = "step", file = figure })

return fits
