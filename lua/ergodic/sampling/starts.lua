-- Where chains start. Whatever here calls a closure must run inside guard.call.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local misfit = require "ergodic.model.misfit"

local starts = {}

local PRIOR_TRIES, SURVEYED_PRIOR_DRAWS = 100, 24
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

---A start on each peak that matters, on the unconstrained scale, the heaviest first.
---@alias ergodic.Landmarks { [integer]: number[], has_several_peaks: boolean? }

---It depends on the seed alone, and switches streams.
---@param problem ergodic.Problem
---@param density userdata
---@return ergodic.Landmarks
local function survey(problem, density)
  local blocks, dim = problem:free_blocks()
  if dim == 0 or dim > core.MOST_SURVEYED then
    return {}
  end
  core.switch_streams(problem.seed, "survey")
  local guesses = {}
  for _ = 1, problem.model.genprior and SURVEYED_PRIOR_DRAWS or 0 do
    local values = starts.from_prior(problem)
    if values then
      table.move(core.unconstrain(blocks, values), 1, dim, #guesses + 1, guesses)
    end
  end
  return core.survey(core.unconstrained_target(density, blocks, central_values(problem, 1), true), guesses)
end

---By recording, or by problem if it has none, so that all chains share one survey.
---@type table<table, ergodic.Landmarks>
local surveys = setmetatable({}, { __mode = "k" })

---@param problem ergodic.Problem
---@param density userdata
---@return ergodic.Landmarks
local function landmarks_of(problem, density)
  local key = problem.compiled or problem
  surveys[key] = surveys[key] or survey(problem, density)
  return surveys[key]
end

---Chains take the peaks that matter in turn, so that R-hat shows whether they can pass between them.
---With a prior to draw from, the first chain does that, which spares a lone chain the survey.
---@param problem ergodic.Problem
---@param id integer
---@param density userdata
---@return number[]? landmark
---@return boolean? is_binding the chain must start there
local function landmark_for(problem, id, density)
  local has_prior = problem.model.genprior ~= nil
  if has_prior and (id <= 1 or next(problem.layout.discrete)) then
    return nil
  end
  local landmarks = landmarks_of(problem, density)
  if #landmarks == 0 then
    return nil
  end
  local turn = id - (has_prior and 2 or 1)
  return landmarks[turn % #landmarks + 1], #landmarks > 1 or has_prior and landmarks.has_several_peaks
end

---A start without `init`, from the current stream: a draw from the prior, or else the end of a search.
---@param problem ergodic.Problem
---@param density userdata
---@param find fun(target: userdata): number[]? the search, on the unconstrained scale
---@return number[]?
function starts.search(problem, density, find)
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
      or dim > 0 and find(core.unconstrained_target(density, blocks, values, true))
    if x then
      return core.constrain(blocks, values, x)
    end
  end
  return nil
end

---@param problem ergodic.Problem
---@param id integer
---@param density userdata
---@return number[]?
local function typical_start(problem, id, density)
  local landmark, is_binding = landmark_for(problem, id, density)
  core.switch_streams(problem.seed, "start", id)
  if is_binding then
    return core.constrain(problem:free_blocks(), central_values(problem, 1), landmark)
  end
  return starts.search(problem, density, function(target) return core.choose_start(target, landmark) end)
end

---Where a chain starts. With a density, that is finite there.
---@param problem ergodic.Problem
---@param id integer
---@param density? userdata
---@param anywhere? boolean any finite point will do, however far from the typical set
---@return number[]
function starts.of_chain(problem, id, density, anywhere)
  local layout, state = problem.layout, problem:given_state(id)
  core.switch_streams(problem.seed, "start", id)
  local values
  if state ~= nil then
    values = with_fixed(problem, layout:flatten(state, problem.init_name))
  elseif density and anywhere then
    values = starts.search(problem, density, core.guess_point)
  elseif density then
    values = typical_start(problem, id, density)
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
