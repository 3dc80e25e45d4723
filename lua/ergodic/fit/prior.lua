-- A fit beside its prior.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local format = require "ergodic.base.format"
local options = require "ergodic.base.options"
local rules = require "ergodic.fit.rules"
local tables = require "ergodic.base.tables"

local prior = {}

-- Enough for a pull to 0.01, unless the state is so large that memory and time matter more.
local MOST_DRAWS, LEAST_DRAWS, MOST_NUMBERS = 10000, 1000, 2000000

---@param fit ergodic.Fit
---@return table? fields of a fit
function prior.sample(fit)
  local genprior = fit.model and fit.model.genprior
  if not genprior or fit.parameters == 0 then
    return nil
  end
  local draws = core.draws(fit.parameters)
  core.with_streams(core.streams(fit.seed or 0, "prior"), function()
    for _ = 1, math.max(LEAST_DRAWS, math.min(MOST_DRAWS, MOST_NUMBERS // fit.parameters)) do
      draws:append(fit.layout:flatten(genprior(), "genprior's result"))
    end
  end)
  return {
    names = tables.slice(fit.names, 1, fit.parameters), sampler = {}, chains = { { id = 1, draws = draws } },
    layout = fit.layout, discrete = fit.discrete, kernel = "genprior", seed = fit.seed,
  }
end

---@class ergodic.Pull
---@field name string
---@field mean? number
---@field sd? number
---@field prior_mean? number
---@field prior_sd? number
---@field pull? number
---@field shrinkage? number
local Pull = format.record({ "name", "prior_mean", "prior_sd", "mean", "sd", "pull", "shrinkage" })

local CALL = "fit:pulls"
local PULL_OPTIONS = { prior_mean = options.typed("table"), prior_sd = options.typed("table") }
local MOMENT_RULES = { mean = options.finite, sd = options.between(0, math.huge) }

---The prior's "mean" or "sd" for one parameter: as given, or else estimated.
---@param fit ergodic.Fit
---@param given table<any, any>
---@param moment string
---@param index integer
---@return number?
local function prior_moment(fit, given, moment, index)
  local name = fit.names[index]
  local value = given[name] or given[index]
  if value ~= nil then
    return options.check_value(CALL, ("prior_%s of %s"):format(moment, name), value, MOMENT_RULES[moment])
  elseif not rules.model(CALL, fit).genprior then
    errors.raise("%s: the model has no genprior, so give prior_%s for %s", CALL, moment, name)
  end
  return fit:prior():summary()[name][moment]
end

---@param fit ergodic.Fit
---@param option string
---@param given? table
---@return table
local function check_keys(fit, option, given)
  for key in next, given or {} do
    if math.type(key) ~= "integer" then
      fit:column(key, CALL)
    elseif rawlen(given --[[@as table]]) ~= fit.parameters then
      errors.raise("%s: as an array, %s must have one number for each of the %d parameters",
        CALL, option, fit.parameters)
    end
  end
  return given or {}
end

---@param pulls table<string|integer, ergodic.Pull>
---@param names string[]
---@return string
local function tabulate(pulls, names)
  local rows = { { "", "prior_mean", "prior_sd", "mean", "sd", "pull", "shrinkage" } }
  for i, name in ipairs(names) do
    local row = pulls[name]
    rows[i + 1] = {
      format.name(name), format.number(row.prior_mean, row.prior_sd), format.number(row.prior_sd, row.prior_sd),
      format.number(row.mean, row.sd), format.number(row.sd, row.sd),
      format.number(row.pull, 1), format.number(row.shrinkage, 1),
    }
  end
  return format.columns(rows)
end

---@param pulls table<string|integer, ergodic.Pull>
---@return string
local function show(pulls)
  local names = {}
  for i, row in ipairs(pulls) do
    names[i] = row.name
  end
  local function largest_first()
    table.sort(names, function(a, b) return math.abs(pulls[a].pull or 0) > math.abs(pulls[b].pull or 0) end)
    return names
  end
  return format.abridged(names, largest_first, function(shown) return tabulate(pulls, shown) end,
    "The largest %d pulls of %d.")
end

---@param fit ergodic.Fit
---@param opts any
---@return table<string|integer, ergodic.Pull>
function prior.pulls(fit, opts)
  opts = options.check(CALL, opts, PULL_OPTIONS)
  local means, sds = check_keys(fit, "prior_mean", opts.prior_mean), check_keys(fit, "prior_sd", opts.prior_sd)
  local pulls = {}
  for i = 1, fit.parameters do
    local name = fit.names[i]
    local posterior = fit:summary()[name]
    local row = {
      name = name, mean = posterior.mean, sd = posterior.sd,
      prior_mean = prior_moment(fit, means, "mean", i), prior_sd = prior_moment(fit, sds, "sd", i),
    }
    if row.sd and row.prior_mean and (row.prior_sd or 0) > 0 then
      row.pull = (row.mean - row.prior_mean) / row.prior_sd
      row.shrinkage = not fit.held[name] and 1 - (row.sd / row.prior_sd) ^ 2 or nil
    end
    pulls[i], pulls[name] = setmetatable(row, Pull), row
  end
  return setmetatable(pulls, { __tostring = show })
end

return prior
