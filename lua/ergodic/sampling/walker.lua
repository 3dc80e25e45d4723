-- One chain of a run: its engine in C, its draws, and its state when that stays in Lua.
-- Whatever here calls a closure must run inside guard.call.

local core = require "ergodic.core"
local starts = require "ergodic.sampling.starts"
local tables = require "ergodic.base.tables"

local walker = {}

local STRANDED_STEPS = 10

local PLAIN_COLUMNS = { "lp__", "accept_stat__" }
local NUTS_COLUMNS = { "lp__", "accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__", "energy__" }

---@class ergodic.Walker
---@field id integer
---@field setup ergodic.Setup
---@field engine any
---@field density? userdata
---@field start? number[]
---@field lua_state any when the kernel is made of functions
---@field state_is_lost? boolean it could not be brought back from a worker
---@field draws? any
---@field proposals? any
local Walker = {}
Walker.__index = Walker

---The names of the columns that come before the parameters.
---@param setup ergodic.Setup
---@return string[]
function walker.sampler_columns(setup)
  return setup.name == "nuts" and NUTS_COLUMNS or PLAIN_COLUMNS
end

---Chooses the start. The engine comes later, once it is known what to keep.
---@param setup ergodic.Setup
---@param id integer
---@return ergodic.Walker
function walker.new(setup, id)
  local self, problem = setmetatable({ setup = setup, id = id }, Walker), setup.problem
  if not setup.step then
    self.density = setup.needs_density and problem:density() or nil
    self.start = starts.of_chain(problem, id, self.density)
  elseif problem.init == nil and not problem.model.genprior then
    self.lua_state = problem.layout:unflatten(starts.of_chain(problem, id))
  else
    self.lua_state = core.copy(problem:initial_state(id))
    if problem.model.params then
      problem.layout:flatten(self.lua_state, problem.init == nil and "the state from genprior" or problem.init_name)
    end
  end
  return self
end

---The step hands on copies, so the user's functions may keep or change what they see.
---@param self ergodic.Walker
---@param keeping ergodic.Keeping
---@return table
local function lua_move(self, keeping)
  local step, data, copy = self.setup.step, self.setup.problem.data, core.copy ---@cast step function
  local extract = keeping.extract
  local function call(keep)
    local state = copy(step(copy(self.lua_state), data))
    local kept = state
    if keep and extract then
      kept = extract(copy(state), data)
    end
    self.lua_state = state
    return kept
  end
  local is_derived = extract and extract == self.setup.problem.model.derived
  local what = is_derived and "the result of derived" or "the state from " .. self.setup.name
  return { kind = "opaque", call = call, what = what, held = {} }
end

---@class ergodic.Keeping
---@field thin integer
---@field columns? integer of a draw; nil to keep none
---@field layout? ergodic.Layout of the values that follow the sampler's columns
---@field derived? ergodic.Layout of the values that follow those
---@field extract? fun(state: any, data: any): any gives the values, if the state has no fixed numeric shape
---@field proposals? boolean

---@param keeping ergodic.Keeping
---@param seed? integer of its streams, if not the problem's
function Walker:build(keeping, seed)
  local setup, problem = self.setup, self.setup.problem
  self.draws = keeping.columns and core.draws(keeping.columns)
  self.proposals = keeping.proposals and core.draws(1 + 2 * problem.layout.size) or nil
  self.engine = core.engine({
    move = setup.step and lua_move(self, keeping) or setup.plan.move,
    shape = keeping.layout and keeping.layout.shape,
    density = self.density,
    data_box = problem.data_box,
    prior = setup.prior,
    audited = problem.compiled ~= nil,
    seed = seed or problem.seed,
    id = self.id,
    warmup = setup.warmup,
    thin = keeping.thin,
    sampler_columns = #walker.sampler_columns(setup),
    draws = self.draws,
    proposals = self.proposals,
  })
  if self.start then
    self.engine:place(self.start)
  end
end

---A walker that goes on from this one on other data, and keeps no draws.
---@param problem ergodic.Problem
---@return ergodic.Walker
function Walker:for_problem(problem)
  local setup = tables.merged(self.setup, { problem = problem })
  if setup.forget_data then
    setup.forget_data()
  end
  local other = setmetatable({ setup = setup, id = self.id, lua_state = self.lua_state }, Walker)
  other.density = self.density and problem:density()
  other:build({ thin = 1, layout = not setup.step and problem.layout or nil })
  other.engine:load(self.engine:save())
  other.engine:place(self.engine:values())
  return other
end

---Whether every step from here diverges, as when new data leave NUTS far from the posterior that it
---was tuned to. It tries them on a twin.
---@return boolean
function Walker:is_stranded()
  local engine = self:for_problem(self.setup.problem).engine
  for _ = 1, STRANDED_STEPS do
    core.run_engines({ engine }, engine:steps() + 1, math.huge, 1)
    if engine:report().latest_divergences == 0 then
      return false
    end
  end
  return true
end

---Starts warm-up again from the current state, on new streams.
function Walker:warm_up_again()
  self.start = self.engine:values()
  self:build({ thin = 1, layout = self.setup.problem.layout }, core.checksum(self.engine:save()))
end

---A copy of the state after the last whole step.
---@return any
function Walker:state()
  if self.setup.step then
    return core.copy(self.lua_state)
  end
  return self.setup.problem.layout:unflatten(self.engine and self.engine:values() or self.start --[[@as table]])
end

return walker
