-- mc.slice: slice sampling along directions that are learnt in warm-up.

local kernels = require "ergodic.kernels"

---@class ergodic.SliceType: ergodic.KernelType
local slice = { name = "slice", rules = {}, adapts = true }

---@param move table
---@return ergodic.Demands
function slice.plan(move)
  local dense_dim, prior_draws = kernels.covariance_needs(move.dim)
  return { warmup = 300 + 5 * dense_dim, prior_draws = prior_draws }
end

---Slice sampling, in any units and without gradients. A step updates each of a set of directions
---that warm-up has made uncorrelated.
---
---* `on` (all): the names of the parameters to move.
---
---    mc.sample(model, { kernel = mc.slice{} })
---@param opts? table
---@return ergodic.Kernel
function slice.slice(opts)
  return kernels.new(slice, opts)
end

kernels.register(slice)

return slice
