-- Draws the figures in this folder. From the checkout: bin/ergodic docs/figures/draw.lua

local mc = require "ergodic"

local folder = arg[1] or "docs/figures"

local target = mc.mvnormal({ 0, 0 }, { { 6, 3 }, { 3, 4 } })
local walk = mc.sample(function(p) return target:logpdf{ p.x, p.y } end, {
  kernel = mc.metropolis{ scale = 1.5, record = true },
  init = { x = -10, y = -10 }, chains = 1, warmup = 0, draws = 150, seed = 1,
})
walk:plot("walk", { file = folder .. "/walk.png", width = 600, height = 420 })

local normal = {
  params = { mu = mc.real(), sigma = mc.positive() },
  genprior = function() return { mu = mc.normal.draw(0, 2), sigma = mc.gamma.draw(2, 1) } end,
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 2) + mc.gamma.logpdf(p.sigma, 2, 1) end,
  loglik = function(p, y) return mc.normal.logpdf(y, p.mu, p.sigma) end,
}
local fit = mc.sample(normal, { data = { 1.2, 2.9, 2.1, 0.4, 3.3, 1.8, 2.6, 0.9 }, draws = 5000, seed = 1 })
fit:plot("histogram", { file = folder .. "/posterior.png", width = 600, height = 420 })
