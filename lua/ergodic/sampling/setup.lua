-- Decides how a model is sampled: with which kernel, on which form of its density, for how long.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local functions = require "ergodic.sampling.functions"
local kernels = require "ergodic.kernels"
local models = require "ergodic.model"
local nuts = require "ergodic.kernels.nuts"
local options = require "ergodic.base.options"
local pilot = require "ergodic.sampling.pilot"
local plans = require "ergodic.sampling.plan"
local problems = require "ergodic.sampling.problem"
local slice = require "ergodic.kernels.slice"
local starts = require "ergodic.sampling.starts"

local setup = {}

---The most steps that one option or call may ask for.
setup.MOST_STEPS = 1000000000000

---The options of one chain.
setup.rules = {
  data = options.anything,
  init = options.anything,
  kernel = kernels.rule,
  fixed = options.typed("table"),
  warmup = options.whole(0, setup.MOST_STEPS),
  seed = options.seed,
  chain_id = options.whole(1, 1000000000),
  compile = options.typed("boolean"),
  progress = options.either("boolean", "function"),
}

---@class ergodic.Setup
---@field problem ergodic.Problem
---@field kernel ergodic.Kernel|function
---@field name string the kernel's, for people
---@field plan ergodic.Plan
---@field step? fun(state: any, data: any): any set if the state stays in Lua, as any value
---@field forget_data? function drops the copy of the data that stepMCMC works on
---@field needs_density boolean
---@field prior? userdata
---@field warmup integer
---@field refusal? string why the density is not to be recorded

---@param problem ergodic.Problem
---@return string? name of a discrete parameter that is not fixed
local function free_discrete(problem)
  for index, name in ipairs(problem.layout.names) do
    if problem.layout.discrete[index] and not problem.fixed[index] then
      return name
    end
  end
end

---@param problem ergodic.Problem
---@param kernel? ergodic.Kernel|function
---@return string?
local function reason_not_to_record(problem, kernel)
  local wants_gradient = not kernel or kernels.needs_gradient(kernel)
  if next(problem.layout.discrete) and not wants_gradient then
    return "the model has discrete parameters, and no kernel needs its gradient"
  end
end

---@param problem ergodic.Problem
---@return ergodic.Kernel
local function best_kernel(problem)
  local smooth = problem.compiled and pilot.suits_nuts(problem)
  if problem.model.target then
    smooth = select(2, core.target_traits(problem:plain_density()))
  end
  return smooth and nuts.nuts() or slice.slice()
end

---@param self ergodic.Setup
---@param opts table<string, any>
local function prepare_density(self, opts)
  local problem = self.problem
  problem:require_numbers()
  local discrete = not self.kernel and free_discrete(problem)
  if discrete then
    errors.raise("%s: no built-in kernel moves %s, which is discrete; pass kernel = mc.gibbs{ your_function, "
      .. "mc.slice{} }, or give the model a stepMCMC", problem.call, discrete)
  end
  self.refusal = opts.refusal or opts.compile == false and "compile = false"
    or reason_not_to_record(problem, self.kernel)
  problem:compile(self.refusal)
  self.kernel = self.kernel or best_kernel(problem)
  if problem.compiled and pilot.met_too_many_paths(problem.compiled) then
    self.refusal = problem.compiled:too_many_branches()
    problem:compile(self.refusal)
  end
end

---Runs inside guard.call. Beyond the public options it takes `refusal`, a reason not to record.
---@param call string
---@param model ergodic.Model
---@param opts table<string, any>
---@return ergodic.Setup
function setup.new(call, model, opts)
  local self = { kernel = opts.kernel, name = "the kernel function" }
  if not self.kernel and model.stepMCMC then
    self.name, self.kernel, self.forget_data = "stepMCMC", functions.from_stepMCMC(model.stepMCMC)
  end
  self.needs_density = not self.kernel or kernels.any(self.kernel, function(part) return not part.parts end)
  if self.needs_density then
    models.require_density(call, model)
  end
  self.problem = problems.prepare(call, model, opts)
  if self.needs_density then
    prepare_density(self, opts)
  else
    self.problem.why_not_compiled = "the kernel is made of Lua functions, and needs no density"
  end

  if not opts.fixed and functions.suffice_for(self.kernel) then
    self.step, self.plan = functions.compose(self.kernel, self.name), plans.of_functions()
  else
    self.problem:require_numbers()
    self.plan = plans.new(self.kernel, self.name, self.problem)
    self.prior = starts.prior_draws(self.problem, self.plan.prior_draws)
  end
  self.name = kernels.is(self.kernel) and self.kernel.name or self.name
  self.warmup = opts.warmup or self.plan.warmup
  return self
end

return setup
