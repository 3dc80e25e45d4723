-- Data simulated from the posterior, and how the real data compare.

local core = require "ergodic.core"
local diagnostics = require "ergodic.diagnostics"
local errors = require "ergodic.base.errors"
local format = require "ergodic.base.format"
local options = require "ergodic.base.options"
local rules = require "ergodic.fit.rules"

local predictive = {}

local MISFIT_BELOW = 0.025

---Calls `visit(number, draw, replica)` at evenly spaced draws, and returns the seed.
---@param call string
---@param fit ergodic.Fit
---@param opts any
---@param visit fun(number: integer, draw: integer, replica: any)
---@return integer
local function replicate(call, fit, opts, visit)
  local gendata, size = rules.model(call, fit, "gendata").gendata, fit:size()
  opts = options.check(call, opts, { draws = options.whole(1, size, size), seed = options.seed })
  local seed = opts.seed or fit.seed or core.fresh_seed()
  -- A gendata that fills in the table it is handed must not replace the observations.
  local template = core.copy(fit.data)
  core.with_streams(core.streams(seed, "predictive"), function()
    for number = 1, opts.draws do
      local draw = number * size // opts.draws
      local replica = gendata(fit:state(draw), template)
      if replica == nil and template ~= nil then
        errors.raise("%s: gendata returned nil; it must return a data set", call)
      end
      visit(number, draw, replica)
    end
  end)
  return seed
end

---@param fit ergodic.Fit
---@param opts any
---@return any[]
function predictive.draws(fit, opts)
  local replicas = {}
  replicate("fit:predict", fit, opts, function(number, _, replica)
    replicas[number] = core.copy(replica) -- gendata may use its tables again
  end)
  return replicas
end

---@class ergodic.PredictiveCheck
---@field p_value number the share of draws with replicated >= observed
---@field se? number its Monte Carlo error
---@field observed number[]
---@field replicated number[]
---@field ties number the share of draws with replicated == observed
---@field statistic string
---@field seed integer
local Check = { __name = "ergodic.PredictiveCheck" }

---@return string
function Check:__tostring()
  local reading = "The data look like the model's replicas in this respect."
  if self.ties == 1 then
    reading = "The statistic is the same for every replica as for the data, so it tests nothing."
  elseif self.p_value < MISFIT_BELOW then
    reading = "MISFIT: the statistic is larger for the data than for nearly all of the model's replicas."
  elseif 1 - self.p_value + self.ties < MISFIT_BELOW then
    reading = "MISFIT: the statistic is smaller for the data than for nearly all of the model's replicas."
  end
  return ("Predictive check of the %s: p = %.3f%s from %s, seed %d.\n%s"):format(self.statistic, self.p_value,
    self.se and (" +- %.3f"):format(self.se) or "", format.count(#self.observed, "replica"), self.seed, reading)
end

local CALL = "fit:predictive_check"

---@param value any
---@param whose string
---@param draw integer
---@return number
local function check_statistic(value, whose, draw)
  if type(value) ~= "number" or value ~= value then
    errors.raise("%s: the statistic must return a number, but gave %s for the %s data at draw %d",
      CALL, errors.describe(value), whose, draw)
  end
  return value
end

---@param fit ergodic.Fit
---@param statistic any
---@param opts any
---@return ergodic.PredictiveCheck
function predictive.check(fit, statistic, opts)
  local name = statistic == nil and "log likelihood" or "statistic"
  statistic = options.check_value(CALL, "the statistic", statistic, options.typed("function"))
    or rules.model(CALL, fit, "loglik").loglik
  local observed, replicated, reached, ties = {}, {}, {}, 0
  -- A statistic may sort its data, as for a median.
  local data = core.copy(fit.data)
  local seed = replicate(CALL, fit, opts, function(i, draw, replica)
    observed[i] = check_statistic(statistic(fit:state(draw), data), "observed", draw)
    replicated[i] = check_statistic(statistic(fit:state(draw), replica), "replicated", draw)
    reached[i] = replicated[i] >= observed[i] and 1 or 0
    ties = ties + (replicated[i] == observed[i] and 1 or 0)
  end)
  local share = diagnostics.summarize { reached }
  return setmetatable({
    p_value = core.distributions.sum(reached) / #reached, se = share.mcse_mean,
    ties = ties / #reached, observed = observed, replicated = replicated, statistic = name, seed = seed,
  }, Check)
end

return predictive
