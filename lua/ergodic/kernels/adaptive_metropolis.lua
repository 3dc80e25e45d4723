-- mc.adaptive_metropolis: normal steps whose covariance is learnt in warm-up.

local kernels = require "ergodic.kernels"
local options = require "ergodic.base.options"

---@class ergodic.AdaptiveMetropolisType: ergodic.KernelType
local adaptive_metropolis = {
  name = "adaptive_metropolis",
  rules = { record = options.typed("boolean") },
  adapts = true,
}

---At best a random walk takes about 3 dim steps for each independent draw.
---@param move table
---@param kernel ergodic.Kernel
---@return ergodic.Demands
function adaptive_metropolis.plan(move, kernel)
  local dense_dim, prior_draws = kernels.covariance_needs(move.dim)
  return {
    warmup = 3000 + move.dim * (500 + 20 * dense_dim),
    thin = kernel.options.record and 1 or 4 + 2 * move.dim,
    prior_draws = prior_draws,
  }
end

---Random-walk Metropolis that learns its covariance and scale in warm-up, and then freezes them.
---It aims at 44% acceptance in one dimension and 23.4% from five up.
---
---* `on` (all): the names of the parameters to move.
---* `record` (false): keep each draw's proposal, accepted or not, in `fit.proposals`.
---
---    mc.sample(model, { kernel = mc.adaptive_metropolis{} })
---@param opts? table
---@return ergodic.Kernel
function adaptive_metropolis.adaptive_metropolis(opts)
  return kernels.new(adaptive_metropolis, opts)
end

kernels.register(adaptive_metropolis)

return adaptive_metropolis
