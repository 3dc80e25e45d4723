-- mc.gibbs: a scan over other kernels and the user's functions.

local errors = require "ergodic.base.errors"
local kernels = require "ergodic.kernels"
local options = require "ergodic.base.options"

local MOST_DEPTH, MOST_PARTS = 32, 100000

---@class ergodic.GibbsType: ergodic.KernelType
local gibbs = { name = "gibbs", rules = { scan = options.one_of({ "systematic", "random" }, "systematic") } }

---A kernel made of parts, each a kernel or a `function(state, data)` that returns a state.
---
---* `scan` ("systematic"): a step runs every part in order, or with "random" one part at random.
---* `on` (all): the names of the parameters that the parts may move.
---
---    mc.gibbs{ draw_labels, mc.slice{ on = { "mu" } }, scan = "random" }
---@param opts table
---@return ergodic.Kernel
function gibbs.gibbs(opts)
  options.check_type("mc.gibbs", "the argument", opts, "table")
  local parts, named, last = {}, {}, 1
  for key, value in next, opts do
    if math.type(key) == "integer" and key >= 1 then
      last = math.max(last, key)
    else
      named[key] = value
    end
  end
  local kernel = kernels.new(gibbs, named)
  for i = 1, last do
    parts[i] = options.check_value("mc.gibbs", "part " .. i, opts[i], options.required(kernels.rule))
    local inner = kernels.is(parts[i]) and parts[i] or { depth = 1, count = 1 }
    kernel.depth, kernel.count = math.max(kernel.depth, inner.depth + 1), kernel.count + inner.count
  end
  if kernel.depth > MOST_DEPTH or kernel.count > MOST_PARTS then
    errors.raise("mc.gibbs: a kernel may hold %d parts, nested %d deep", MOST_PARTS, MOST_DEPTH)
  end
  kernel.parts = parts
  return kernel
end

kernels.register(gibbs)

return gibbs
