-- Checks the gradient that a density written in C gives. Must run inside guard.call.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local probes = require "ergodic.sampling.probes"

local gradient = {}

---The nearest probes: at the far ones a right gradient may overflow.
local PROBES = 3
local MOST_COORDINATES = 1000
local VALUE_TOLERANCE = 1e-6

---What an unconstrained coordinate moves, for a message.
---@param layout ergodic.Layout
---@param blocks table[]
---@param coordinate integer
---@return string?
local function name_of(layout, blocks, coordinate)
  for _, block in ipairs(blocks) do
    local dim = block.count - (block.constraint == "simplex" and 1 or 0)
    if coordinate <= dim then
      local name = layout.names[block.offset + coordinate]
      if block.constraint == "simplex" or block.constraint == "ordered" then
        name = name .. " or a later entry"
      end
      return block.constraint == "real" and name or name .. ", on the unconstrained scale"
    end
    coordinate = coordinate - dim
  end
end

---Kernels mix the two values, so one that drops a constant would bias the draws.
---@param problem ergodic.Problem
---@param density userdata
---@param values number[]
local function check_value(problem, density, values)
  local with, without = core.log_density(density, values, true), core.log_density(density, values)
  if math.abs(with - without) > VALUE_TOLERANCE * (1 + math.min(math.abs(with), math.abs(without))) then
    errors.raise("%s: the model's target returns %.10g when it is asked for a gradient, and %.10g when it is not",
      problem.call, with, without)
  end
end

---Raises if the model's target has a gradient that is not that of its density.
---@param problem ergodic.Problem
---@param start? number[] a point of finite density, if one is known
function gradient.check(problem, start)
  local density = problem:plain_density()
  local blocks, dim = problem:free_blocks()
  if dim == 0 or not select(2, core.target_traits(density)) then
    return
  end
  local points, stride = probes.choose(problem, start), math.ceil(dim / MOST_COORDINATES)
  for probe = 1, PROBES do
    local values = points[probe]
    check_value(problem, density, values)
    local target = core.unconstrained_target(density, blocks, values, false)
    local wrong, claimed, slope = core.wrong_slope(target, core.unconstrain(blocks, values), probe % stride + 1, stride)
    if wrong then
      errors.raise("%s: the gradient of the model's target is wrong for %s: it gives %.6g where the density's "
        .. "slope is %.6g", problem.call, name_of(problem.layout, blocks, wrong), claimed, slope)
    end
  end
end

return gradient
