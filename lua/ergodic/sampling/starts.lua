-- Where chains start. Whatever here calls a closure must run inside guard.call.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local misfit = require "ergodic.model.misfit"

local starts = {}

local PRIOR_TRIES = 100
local IN_VAIN = "wherever a start was sought; pass init, or declare a bounded parameter with mc.interval(low, high)"

---@param problem ergodic.Problem
---@param values number[]
---@return number[] values with the fixed ones in place
local function with_fixed(problem, values)
  for index, value in pairs(problem.fixed) do
    values[index] = value
  end
  return values
end

---A draw of genprior's, or nil if it overflowed or fell on a bound, as draws from vague priors do.
---@param problem ergodic.Problem
---@param state any one that has been drawn already
---@return number[]?
function starts.from_prior(problem, state)
  local shape = problem.layout.shape
  local values = shape:flatten(state or problem.model.genprior(), "the state from genprior", false)
  return not shape:broken(values, true) and with_fixed(problem, values) or nil
end

---Draws for adapters, the same for every chain.
---@param problem ergodic.Problem
---@param count integer
---@return userdata?
function starts.prior_draws(problem, count)
  if count == 0 or not problem.model.genprior then
    return nil
  end
  core.switch_streams(problem.seed, "prior")
  local draws = core.draws(problem.layout.size)
  draws:reserve(count)
  for _ = 1, count do
    local values = starts.from_prior(problem)
    if values then
      draws:append(values)
    end
  end
  return draws
end

---@param density userdata
---@param values number[]
---@return boolean
local function is_finite_at(density, values)
  return math.abs(core.log_density(density, values)) < math.huge
end

---Raises unless the density is finite at the values.
---@param problem ergodic.Problem
---@param density userdata
---@param values number[]
---@param where string
function starts.require_finite(problem, density, values, where)
  local log_density = core.log_density(density, values)
  if math.abs(log_density) < math.huge then
    return
  elseif not problem.model.target then
    problem:call_closures(values) -- outside a proposal, an invalid parameter raises an error that names it
  end
  local odd_datum = log_density ~= log_density and core.not_finite(problem.data)
  if odd_datum ~= odd_datum then
    errors.raise("%s: the log density is NaN, and the data hold a NaN, which is how mc.read_csv reads an empty cell",
      problem.call)
  end
  errors.raise("%s: the log density is %s %s", problem.call, errors.describe(log_density), where)
end

---The centre of each constraint, with every discrete parameter at `whole`.
---@param problem ergodic.Problem
---@param whole integer
---@return number[]
local function central_values(problem, whole)
  local values = {}
  for index = 1, problem.layout.size do
    values[index] = problem.layout.discrete[index] and whole or 0
  end
  local blocks = problem.layout:blocks(function() return true end)
  local origin = core.unconstrain(blocks, values)
  for i = 1, #origin do
    origin[i] = 0
  end
  return with_fixed(problem, core.constrain(blocks, values, origin))
end

---The end of the survey of each recording, or of each problem without one; false if it found nothing.
---@type table<table, number[]|false>
local landmarks = setmetatable({}, { __mode = "k" })

---The peak with the most mass that a wide search finds, on the unconstrained scale. It depends on the seed
---alone, so all chains share the work. It may switch streams.
---@param problem ergodic.Problem
---@param density userdata
---@return number[]|false
local function survey(problem, density)
  local key = problem.compiled or problem
  if landmarks[key] == nil then
    local blocks, dim = problem:free_blocks()
    core.switch_streams(problem.seed, "survey")
    landmarks[key] = dim > 0 and not problem.model.genprior
      and core.find_start(core.unconstrained_target(density, blocks, central_values(problem, 1), true), "survey")
      or false
  end
  return landmarks[key]
end

---A start without `init`, from the current stream: a draw from the prior, or else the end of a search.
---@param problem ergodic.Problem
---@param density userdata
---@param anywhere? boolean any finite point will do, however far from the typical set
---@param landmark? number[]|false from the survey
---@return number[]?
function starts.search(problem, density, anywhere, landmark)
  for try = 1, problem.model.genprior and PRIOR_TRIES or 0 do
    local values = starts.from_prior(problem, try == 1 and problem.hint or nil)
    if values and is_finite_at(density, values) then
      return values
    end
  end
  local blocks, dim = problem:free_blocks()
  for whole = 1, next(problem.layout.discrete) and 0 or 1, -1 do
    local values = central_values(problem, whole)
    local x = dim == 0 and is_finite_at(density, values) and {}
      or dim > 0 and core.find_start(core.unconstrained_target(density, blocks, values, true),
        anywhere and "any" or "chain", landmark)
    if x then
      return core.constrain(blocks, values, x)
    end
  end
  return nil
end

---Where a chain starts. With a density, that is finite there.
---@param problem ergodic.Problem
---@param id integer
---@param density? userdata
---@param anywhere? boolean as in starts.search
---@return number[]
function starts.of_chain(problem, id, density, anywhere)
  local layout, state = problem.layout, problem:given_state(id)
  local landmark = state == nil and density and not anywhere and survey(problem, density)
  core.switch_streams(problem.seed, "start", id)
  local values
  if state ~= nil then
    values = with_fixed(problem, layout:flatten(state, problem.init_name))
  elseif density then
    values = starts.search(problem, density, anywhere, landmark)
  else
    values = problem.model.genprior and starts.from_prior(problem)
  end
  local searched_in_vain = not values
  values = values or central_values(problem, 1)
  layout:flatten(layout:unflatten(values), "fixed")
  local on_bound = density and not problem.restoring and layout.shape:broken(values, true)
  if on_bound and not problem.fixed[layout.fields[on_bound].offset + 1] then
    errors.raise("init: %s, and not on the bound", misfit.demand(layout.fields[on_bound]))
  end
  if density and (state ~= nil or searched_in_vain) then
    local where = problem.restoring and "at the saved state, so the model or the data have changed" or "at init"
    where = searched_in_vain and IN_VAIN or where
    starts.require_finite(problem, density, values, where)
  end
  return values
end

return starts
