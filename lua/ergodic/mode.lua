-- The posterior mode.

local core = require "ergodic.core"
local format = require "ergodic.base.format"
local guard = require "ergodic.base.guard"
local options = require "ergodic.base.options"
local problems = require "ergodic.sampling.problem"

local mode = {}

-- A search that gets so far was stopped by an overflow, perhaps of a square, and not by a peak.
local RAN_AWAY = 1e150

local RULES = {
  data = options.anything,
  init = options.anything,
  fixed = options.typed("table"),
  seed = options.seed,
  compile = options.typed("boolean"),
}

---@class ergodic.Mode
---@field state any in the model's shape
---@field values table<string, number> by name, such as "beta[2]"
---@field log_density number
---@field converged boolean
---@field evaluations integer
---@field seed integer

---@param found ergodic.Mode
---@param names string[]
---@return string
local function show(found, names)
  local function tabulate(shown)
    local rows = {}
    for i, name in ipairs(shown) do
      rows[i] = { format.name(name), format.number(found.values[name]) }
    end
    return format.columns(rows)
  end
  local heading = ("%s: log density %s after %s; seed %d"):format(
    found.converged and "Mode" or "NO MODE FOUND, as the density may rise without limit",
    format.number(found.log_density), format.count(found.evaluations, "evaluation"), found.seed)
  return heading .. "\n" .. format.abridged(names, function() return names end, tabulate, "The first %d of %d.")
end

---Climbs to a maximum of `logprior + loglik`, in the parameters as the model declares them, with no
---Jacobian. It needs neither a gradient nor particular units. Discrete parameters keep their start.
---
---The result has `state`, `values` (by name), `log_density`, `evaluations`, `seed` and `converged`,
---which is false if the density seems to have no maximum. Of several modes, it finds one.
---
---* `data`: handed to the closures.
---* `init` (a draw from `genprior`, or else a search): the state to start from.
---* `fixed`: values, by name, of parameters to hold.
---* `seed` (from the current stream): for the start.
---* `compile` (true): `false` calls the closures at every step.
---
---    print(mc.mode(model, { data = y }).state.mu)
---@param model table|function
---@param opts? table
---@return ergodic.Mode
function mode.mode(model, opts)
  opts = options.check("mc.mode", opts, RULES)
  opts.seed = opts.seed or core.fresh_seed()
  local problem = problems.new("mc.mode", model, opts)
  local target, start, to_state = problem:unconstrained()
  -- The search takes its own differences, because it knows each parameter's scale.
  local has_gradient = problem.compiled or problem.model.target
  local x, log_density, converged, evaluations =
    guard.call(core.streams(opts.seed, "mode"), core.maximize, target, start, has_gradient)

  local state, values, names = to_state(x), {}, problem.layout.names
  for index, value in ipairs(problem.layout:flatten(state)) do
    values[names[index]] = value
    converged = converged and math.abs(value) < RAN_AWAY
  end
  local found = {
    state = state, values = values, log_density = log_density,
    converged = converged and log_density < RAN_AWAY, evaluations = evaluations, seed = opts.seed,
  }
  return setmetatable(found, { __tostring = function() return show(found, names) end })
end

return mode
