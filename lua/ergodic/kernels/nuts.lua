-- mc.nuts: the no-U-turn sampler.

local core = require "ergodic.core"
local kernels = require "ergodic.kernels"
local options = require "ergodic.base.options"

---@class ergodic.NutsType: ergodic.KernelType
local nuts = {
  name = "nuts",
  rules = {
    metric = options.one_of({ "auto", "diagonal", "low_rank", "dense" }),
    max_depth = options.whole(1, 20),
    acceptance = options.between(0, 1),
    step_size = options.between(0, math.huge),
  },
  adapts = true,
  needs_gradient = true,
}

---@param move table
---@param kernel ergodic.Kernel
---@return ergodic.Demands
function nuts.plan(move, kernel)
  local chosen = kernel.options
  move.metric, move.max_depth = chosen.metric or "auto", chosen.max_depth or 10
  move.acceptance, move.step_size = chosen.acceptance, chosen.step_size
  return { warmup = core.nuts_warmup(move.dim) }
end

---The no-U-turn sampler. Gradients come from the recorded density, or from finite differences if
---it cannot be recorded.
---
---* `metric` ("auto"): "diagonal", "low_rank" or "dense".
---* `max_depth` (10): a step takes at most 2^max_depth gradients.
---* `acceptance` (chosen in warm-up): the rate that the step size aims at.
---* `step_size` (tuned in warm-up): a fixed one, in the metric's units.
---* `on` (all): the names of the parameters to move.
---
---    mc.sample(model, { kernel = mc.nuts{ acceptance = 0.95 } })
---@param opts? table
---@return ergodic.Kernel
function nuts.nuts(opts)
  return kernels.new(nuts, opts)
end

kernels.register(nuts)

return nuts
