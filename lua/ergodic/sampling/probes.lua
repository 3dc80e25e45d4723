-- Scattered points at which a density is compared with another form of itself.

local core = require "ergodic.core"
local guard = require "ergodic.base.guard"
local starts = require "ergodic.sampling.starts"

local probes = {}

---How far each probe lies from the first, on the unconstrained scale.
local DISTANCES = { 0.1, 1, 1, 3, 10, 1000 }
---Further out than this, a bounded value is all but on its bound.
local MOST_BOUNDED_DISTANCE = 3

---A point about `distance` away from `values`, from the current stream.
---@param problem ergodic.Problem
---@param values number[]
---@param distance number
---@return number[]
function probes.near(problem, values, distance)
  local blocks = problem:free_blocks()
  local x = core.unconstrain(blocks, values)
  local noise, first = core.distributions.normal.draw(0, 1, #x), 0
  for _, block in ipairs(blocks) do
    local dim = block.count - (block.constraint == "simplex" and 1 or 0)
    for i = first + 1, first + dim do
      -- A real value may be in any units, so its own size is the best guide that there is.
      local unit = block.constraint == "real" and distance < 1 and x[i] ~= 0 and math.abs(x[i]) or 1
      local reach = block.constraint == "real" and distance or math.min(distance, MOST_BOUNDED_DISTANCE)
      x[i] = x[i] + noise[i] * unit * reach
    end
    first = first + dim
  end
  return core.constrain(blocks, values, x)
end

---A point of finite density that does not depend on which chains are run, if there is one.
---@param problem ergodic.Problem
---@return number[]
local function first_probe(problem)
  local density = problem:plain_density()
  if type(problem.init) ~= "function" then
    return starts.of_chain(problem, 1, density, true)
  end
  -- The user may have given init because the closures raise errors elsewhere.
  local values = guard.attempt(function()
    core.switch_streams(problem.seed, "start", 1)
    return starts.search(problem, density, core.guess_point)
  end)
  return values or starts.of_chain(problem, problem.first_id, density)
end

---The probes for recording. They depend on the seed alone, and the first has a finite density.
---@param problem ergodic.Problem
---@param start? number[]
---@return number[][]
function probes.choose(problem, start)
  local points = { start or first_probe(problem) }
  core.switch_streams(problem.seed, "probes")
  for i, distance in ipairs(DISTANCES) do
    local from_prior = problem.model.genprior and i > 1 and i < #DISTANCES and starts.from_prior(problem)
    points[i + 1] = from_prior or probes.near(problem, points[1], distance)
  end
  return points
end

return probes
