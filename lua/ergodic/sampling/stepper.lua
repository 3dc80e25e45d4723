-- A frozen kernel as a function from state to state, for the tests' `kernel` option.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local functions = require "ergodic.sampling.functions"
local guard = require "ergodic.base.guard"
local models = require "ergodic.model"
local setups = require "ergodic.sampling.setup"
local walkers = require "ergodic.sampling.walker"

local stepper = {}

---Tuning uses one stream for every test, so a replicate replays alone and in any worker.
local TUNING_SEED = 0
local MOST_WARMUP = 2000

---@param kernel ergodic.Kernel|function
---@return fun(state: any, data: any, steps: integer): any
local function of_functions(kernel)
  local step = functions.compose(kernel, "the kernel function")
  return function(state, data, steps)
    for _ = 1, steps do
      state = step(core.copy(state), data)
    end
    return state
  end
end

---Warms a chain up on a simulated data set. It runs the closures: recording the density for each
---replicate's data would take longer than the few steps that a replicate needs.
---@param call string
---@param model ergodic.Model
---@param kernel ergodic.Kernel
---@param data any
---@return ergodic.Walker
local function tune(call, model, kernel, data)
  local truth = model.genprior and core.copy(model.genprior())
  if model.gendata then
    data = model.gendata(core.copy(truth), data)
  end
  local opts = { kernel = kernel, data = data, hint = truth, seed = TUNING_SEED, compile = false }
  local setup = setups.new(call, model, opts)
  setup.warmup = setup.plan.adapts and math.min(setup.warmup, MOST_WARMUP) or 0
  local walker = walkers.new(setup, 1)
  walker:build({ thin = 1, layout = setup.problem.layout })
  core.run_engines({ walker.engine }, setup.warmup, math.huge, 1)
  return walker
end

---Returns `step(state, data, steps)`, which draws from the current stream and leaves its arguments
---alone. The tuning never sees a state or a data set that is tested.
---@param model any
---@param kernel ergodic.Kernel|function
---@param opts? { data: any, call: string? } the test's `data` option, and its name for messages
---@return fun(state: any, data: any, steps: integer): any
function stepper.new(model, kernel, opts)
  if functions.suffice_for(kernel) then
    return of_functions(kernel)
  end
  local call = opts and opts.call or "the test"
  local streams = core.streams(TUNING_SEED, "tuning")
  local walker = guard.call(streams, tune, call, models.check(call, model), kernel, opts and opts.data)
  local problem = walker.setup.problem
  return function(state, data, steps)
    local engine = walker.engine
    problem.data_box[1] = data
    if problem.model.target then
      engine = walker:for_problem(problem:with_data(data)).engine
    end
    local result = guard.call_here(core.walk, engine, state, steps)
    if result == nil then
      errors.raise("%s: the log density is not finite at a state from the simulators, so logprior and loglik "
        .. "disagree with genprior and gendata", call)
    end
    return result
  end
end

return stepper
