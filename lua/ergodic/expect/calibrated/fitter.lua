-- Fits one data set, with the user's function or with mc.sample, and tells a failed fit from a broken program.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local kernels = require "ergodic.kernels"
local options = require "ergodic.base.options"
local tables = require "ergodic.base.tables"

local MOST_DRAWS_USED = 50
local SAMPLE_OPTIONS = { "kernel", "warmup", "draws", "thin", "init", "compile" }

local fitter = {}

fitter.rules = {
  fit = options.typed("function"),
  kernel = kernels.rule,
  warmup = options.whole(0, 1000000000),
  draws = options.whole(1, 1000000),
  thin = options.whole(1, 1000000),
  init = options.anything,
  compile = options.typed("boolean"),
}

---@param model table
---@param opts table
---@return fun(data: any): table
local function with_sample(model, opts)
  local sample = require("ergodic.sample").sample
  return function(data)
    return sample(model, {
      data = data, kernel = opts.kernel, warmup = opts.warmup, draws = opts.draws or 20, thin = opts.thin or 5,
      init = opts.init, compile = opts.compile, chains = 1, progress = false,
    })
  end
end

---Evenly spaced states, copied so that the next fit cannot change them.
---@param count integer
---@param state_at fun(i: integer): any
---@return any[]
local function spaced(count, state_at)
  local states, used = {}, math.min(count, MOST_DRAWS_USED)
  for i = 1, used do
    states[i] = state_at(i * count // used)
  end
  return states
end

---@class ergodic.Fitted
---@field failure? string why there are no states
---@field states any[]
---@field not_finite? number a NaN or infinity among all the draws
---@field steps integer

---@param call string
---@param result any what the fit returned
---@return ergodic.Fitted
local function read_result(call, result)
  if tables.is_a(result, "ergodic.Fit") then
    local states = spaced(result:size(), function(i) return result:state(i) end)
    local steps = #result.chains * (result.warmup or 0) + result:size() * (result.thin or 1)
    return { states = states, not_finite = core.not_finite(states), steps = steps }
  elseif result == nil or (type(result) == "table" and next(result) == nil) then
    return { failure = "fit(data) returned no states", states = {}, steps = 0 }
  elseif type(result) ~= "table" or rawlen(result) == 0 then
    errors.raise("%s: fit(data) must return an array of states, got %s", call,
      type(result) == "table" and "a table with names" or errors.describe(result))
  end
  local states = core.copy(spaced(rawlen(result), function(i)
    local state = rawget(result, i)
    if state == nil then
      errors.raise("%s: fit(data) returned an array with a gap; state %d is nil", call, i)
    end
    return state
  end))
  return { states = states, not_finite = core.not_finite(result), steps = 0 }
end

---Whether an error came from outside the fit: Ctrl-C, or a lack of memory.
---@param problem any
---@return boolean
local function is_external(problem)
  return type(problem) == "string" and (problem:find("interrupted!") or problem:find("not enough memory")) ~= nil
end

---@param call string
---@param model table
---@param opts table
---@return fun(data: any): ergodic.Fitted
function fitter.new(call, model, opts)
  for _, name in ipairs(SAMPLE_OPTIONS) do
    if opts.fit and opts[name] ~= nil then
      errors.raise("%s: fit and %s cannot both be given; %s is for a fit by mc.sample", call, name, name)
    end
  end
  local fit = opts.fit or with_sample(model, opts)
  return function(data)
    -- A host's count hook may raise anything, and its error must reach the host.
    local hooked = core.has_count_hook()
    local ok, result = pcall(fit, core.copy(data))
    if ok then
      return read_result(call, result)
    elseif hooked or is_external(result) then
      error(result, 0)
    end
    return { failure = tostring(result), states = {}, steps = 0 }
  end
end

return fitter
