-- Metropolis, step by step: from (-10, -10), with proposals of sd 1.5, to a round normal of sd 2.
-- A rejected proposal repeats the current point. Once the walk arrives, its points are draws.
--
--   bin/ergodic examples/talk/walk.lua [figure.png]

local mc = require "ergodic"
local figure = ...

local function log_density(p) return -(p.x ^ 2 + p.y ^ 2) / 8 end -- no normalising constant is needed

local fit = mc.sample(log_density, {
  kernel = mc.metropolis{ scale = 1.5, record = true }, init = { x = -10, y = -10 },
  chains = 1, warmup = 0, draws = 20000, seed = 1,
})

local steps = fit.proposals[1]
for i = 1, 8 do
  local from, to = steps[i].from, steps[i].to
  print(("step %d  (%6.2f, %6.2f) -> (%6.2f, %6.2f)  %s"):format(i, from[1], from[2], to[1], to[2],
    steps[i].accepted and "accepted" or "rejected"))
end

local x = fit:summary().x
print(("after %d steps: x = %.2f +- %.2f, and %.1f%% were accepted"):format(#steps, x.mean, x.sd, 100 * fit.acceptance))

fit:plot("walk", { to = 200, title = "The first 200 steps", file = figure })

return fit
