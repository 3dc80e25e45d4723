-- A model with its data: the layout of its state and its density.
-- Whatever here calls a closure must run inside guard.call.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local guard = require "ergodic.base.guard"
local layouts = require "ergodic.model.layout"
local models = require "ergodic.model"
local probes = require "ergodic.sampling.probes"
local starts = require "ergodic.sampling.starts"
local tables = require "ergodic.base.tables"

local problem = {}

---@class ergodic.Problem
---@field call string
---@field model ergodic.Model
---@field data any
---@field data_box { [1]: any } through which C hands closures the data
---@field seed integer
---@field init any
---@field init_name string
---@field restoring? boolean `init` is a saved state
---@field hint any a state that a search for a start tries first
---@field first_id integer
---@field inits table<integer, { state: any }>
---@field layout ergodic.Layout nil if the state is not numeric
---@field not_numeric? string what in the state is not
---@field fixed table<integer, number> by position
---@field compiled? table the recorded density
---@field why_not_compiled? string
local Problem = {}
Problem.__index = Problem

---@param self ergodic.Problem
---@return any
local function example_state(self)
  local model = self.model
  local state = self:initial_state(self.first_id)
  if state == nil and model.target then
    state = {}
    for i = 1, core.target_traits(self:density()) do
      state[i] = 0
    end
  elseif state == nil then
    errors.raise("%s: the shape of the state is unknown; give the model params or genprior, or pass init", self.call)
  end
  return state
end

---@param self ergodic.Problem
---@param fixed table<string, any>
local function place_fixed(self, fixed)
  for name, value in next, fixed do
    local first, last = self.layout:span(name, self.call .. ": fixed")
    local like = layouts.of_model({}, value)
    if not like or like.size ~= last - first + 1 then
      errors.raise("%s: fixed must give %s %d finite number(s), got %s", self.call, name, last - first + 1,
        errors.describe(value))
    end
    table.move(like--[[@as ergodic.Layout]]:flatten(value, "fixed." .. name), 1, last - first + 1, first, self.fixed)
  end
end

---Finds the layout. Takes `data`, `init`, `seed`, `chain_id` and `fixed` from the options.
---@param call string
---@param model ergodic.Model
---@param opts table<string, any>
---@return ergodic.Problem
function problem.prepare(call, model, opts)
  local self = setmetatable({
    call = call, model = model, data = opts.data, data_box = { opts.data }, seed = opts.seed,
    init = opts.init, first_id = opts.chain_id or 1, inits = {}, fixed = {},
    init_name = opts.restoring and "mc.restore: the saved state" or "init",
    restoring = opts.restoring, hint = opts.hint,
  }, Problem)
  local layout, not_numeric = layouts.of_model(model, not model.params and example_state(self))
  self.layout, self.not_numeric = layout --[[@as ergodic.Layout]], not_numeric
  if opts.fixed then
    self:require_numbers()
    place_fixed(self, opts.fixed)
  end
  return self
end

---A problem that is ready to optimise: checked, and compiled if it can be.
---@param call string
---@param model any
---@param opts table<string, any>
---@return ergodic.Problem
function problem.new(call, model, opts)
  return guard.call(core.streams(opts.seed, "setup"), function()
    model = models.check(call, model)
    models.require_density(call, model)
    local self = problem.prepare(call, model, opts)
    self:require_numbers()
    self:compile(opts.compile == false and "compile = false" or nil)
    return self
  end)
end

function Problem:require_numbers()
  if not self.layout then
    errors.raise("%s: built-in kernels need a state that is a number, an array, or a table of named numbers, "
      .. "arrays and matrices; got %s", self.call, self.not_numeric)
  end
end

---The same problem with other data, not yet compiled.
---@param data any
---@return ergodic.Problem
function Problem:with_data(data)
  local other = setmetatable(tables.merged(self), Problem)
  other.data, other.data_box, other.compiled = data, { data }, nil
  return other
end

---The state that `init` gives a chain, if any. A function is asked once for each chain.
---@param id integer
---@return any
function Problem:given_state(id)
  if type(self.init) ~= "function" then
    return self.init
  elseif not self.inits[id] then
    core.switch_streams(self.seed, "init", id)
    self.inits[id] = { state = core.copy((self.init(id))) }
    if self.inits[id].state == nil then
      errors.raise("%s: init returned nil for chain %d; it must return a state", self.call, id)
    end
  end
  return self.inits[id].state
end

---A chain's state from `init`, or else from the prior, whatever its density.
---@param id integer
---@return any
function Problem:initial_state(id)
  if self.init ~= nil or not self.model.genprior then
    return self:given_state(id)
  end
  core.switch_streams(self.seed, "start", id)
  return (self.model.genprior())
end

---The density as the model gives it, without recording.
---@return userdata
function Problem:plain_density()
  local model = self.model
  if not model.target then
    return core.closure_target(self.layout.shape, self.data_box, model.logprior, model.loglik)
  end
  local target = model.target(self.data)
  local dim = core.target_traits(target)
  if not dim then
    errors.raise("%s: the model's target must return a density made in C, got %s", self.call, errors.describe(target))
  elseif self.layout and dim ~= self.layout.size then
    errors.raise("%s: the model's target takes %d numbers, but the state has %d", self.call, dim, self.layout.size)
  end
  return target
end

---The fastest form of the density, for one chain.
---@return userdata
function Problem:density()
  return self.compiled and self.compiled:target() or self:plain_density()
end

---The sum of the model's closures. It only moves the values about, so they may be stand-ins.
---@param values any[]
---@return any
function Problem:call_closures(values)
  local logprior, loglik = self.model.logprior, self.model.loglik
  if not (logprior and loglik) then
    return (logprior or loglik)(self.layout:unflatten(values), self.data)
  end
  local prior = logprior(self.layout:unflatten(values), self.data)
  if prior == -math.huge or prior ~= prior then
    return prior
  end
  return prior + loglik(self.layout:unflatten(values), self.data)
end

---The blocks of all continuous parameters that are not fixed, and their dimension.
---@return table[]
---@return integer
function Problem:free_blocks()
  return self.layout:blocks(function(index) return not self.fixed[index] end)
end

---Records the density, unless there is a reason not to.
---@param reason? string
---@param start? number[] a point of finite density, if one is known
function Problem:compile(reason, start)
  self.compiled, self.why_not_compiled = nil, reason
  if self.model.target then
    self.why_not_compiled = nil
    require("ergodic.sampling.gradient").check(self, start)
  elseif not reason then
    local points = probes.choose(self, start)
    core.switch_streams(self.seed, "recording")
    local position = core.defined_at(self.model.loglik or self.model.logprior)
    self.compiled, self.why_not_compiled = require("ergodic.compile").density(
      function(values) return self:call_closures(values) end, points,
      { discrete = self.layout.discrete, position = position })
  end
end

---The density over the free unconstrained coordinates, without the Jacobian.
---@return userdata target
---@return number[] start
---@return fun(x: number[]): any to_state
function Problem:unconstrained()
  return guard.call(core.streams(self.seed, "setup"), function()
    local density, blocks = self:density(), self:free_blocks()
    local values = starts.of_chain(self, self.first_id, density)
    local function to_state(x)
      return self.layout:unflatten(core.constrain(blocks, values, x))
    end
    return core.unconstrained_target(density, blocks, values, false), core.unconstrain(blocks, values), to_state
  end)
end

return problem
