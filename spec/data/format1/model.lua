-- The model and kernels of the files in this folder. The scan has every kernel that keeps a state.

local mc = require "ergodic"

return {
  model = {
    params = { a = mc.real(), b = mc.positive(), c = mc.real(), d = mc.real() },
    logprior = function(p) return -(p.a - 1) ^ 2 / 2 - p.b - p.c ^ 2 / 2 - p.d ^ 2 / 2 end,
  },
  kernel = mc.gibbs{
    mc.nuts{ on = "a" }, mc.slice{ on = "b" }, mc.adaptive_metropolis{ on = "c" }, mc.metropolis{ on = "d" },
  },
}
