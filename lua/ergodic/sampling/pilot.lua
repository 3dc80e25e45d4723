-- Tries NUTS on a recorded density that may have walls or jumps. Only where the posterior lies does
-- it show whether they matter. The verdict depends on the seed, and not on which chains are run.

local core = require "ergodic.core"
local jumps = require "ergodic.compile.jumps"
local nuts = require "ergodic.kernels.nuts"
local plans = require "ergodic.sampling.plan"
local slice = require "ergodic.kernels.slice"
local walkers = require "ergodic.sampling.walker"

local pilot = {}

local WARMUP, STEPS, STEPS_BETWEEN_LOOKS = 80, 60, 10

-- NUTS stays valid at a wall, but a trajectory that ends on one has wasted its last doubling, and
-- gradients, which do not see the wall, mislead its metric.
local MOST_WALLS_PER_STEP = 0.2
local MOST_RECORDINGS = 48

---@param problem ergodic.Problem
---@param start number[]
---@return ergodic.Walker
local function new_walker(problem, start)
  local own = problem:with_data(problem.data)
  own.compiled = problem.compiled
  -- A function of the chain's number knows nothing of the pilot; without init it searches as chains do.
  own.init = problem.init ~= nil and problem.layout:unflatten(start) or nil
  local kernel = problem.compiled.jumps and slice.slice() or nuts.nuts()
  local walker = walkers.new({
    problem = own, kernel = kernel, name = kernel.name, plan = plans.new(kernel, kernel.name, own),
    needs_density = true, warmup = WARMUP,
  }, 0)
  walker:build({ thin = 1, layout = problem.layout })
  return walker
end

---Whether the pilot met so many paths that recording them costs more than it saves.
---@param compiled ergodic.Compiled
---@return boolean
function pilot.met_too_many_paths(compiled)
  return compiled.recordings > MOST_RECORDINGS
end

---@param walker ergodic.Walker
---@param steps integer
local function advance_to(walker, steps)
  local engine, compiled = walker.engine, walker.setup.problem.compiled --[[@as ergodic.Compiled]]
  while engine:steps() < steps and not pilot.met_too_many_paths(compiled) do
    core.run_engines({ engine }, engine:steps() + 1, math.huge, 1)
    engine:take_audit(false)
  end
end

---Runs inside guard.call.
---@param problem ergodic.Problem one that is compiled
---@return boolean
function pilot.suits_nuts(problem)
  local compiled = problem.compiled --[[@as ergodic.Compiled]]
  if not (compiled.has_switches or compiled.has_walls) then
    return true
  end
  local walker, points = new_walker(problem, compiled.start), { compiled.start }
  advance_to(walker, WARMUP)
  local walls_before = core.rejections(walker.density)
  for step = WARMUP + STEPS_BETWEEN_LOOKS, WARMUP + STEPS, STEPS_BETWEEN_LOOKS do
    advance_to(walker, step)
    points[#points + 1] = walker.engine:values()
  end
  local walls = core.rejections(walker.density) - walls_before
  if compiled.jumps or walls > MOST_WALLS_PER_STEP * STEPS or pilot.met_too_many_paths(compiled) then
    return false
  end
  return not (compiled.has_switches and jumps.found(compiled, points))
end

return pilot
