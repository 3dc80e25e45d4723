-- A posterior under another prior, by importance weights on the draws of a fit.

local core = require "ergodic.core"
local diagnostics = require "ergodic.diagnostics"
local errors = require "ergodic.base.errors"
local format = require "ergodic.base.format"
local options = require "ergodic.base.options"
local rules = require "ergodic.fit.rules"
local tables = require "ergodic.base.tables"
local text = require "ergodic.fit.text"

local reweight = {}

local CALL = "fit:reweight"
local MOST_PARETO_K, LEAST_ESS = 0.7, 100
-- Weights that differ only by rounding have a tail of any shape.
local EVEN_SHARE = 1 - 1e-9

---@class ergodic.Reweighted
---@field weights number[] one for each draw; they sum to 1
---@field ess number the effective size of the weights, as if the draws were independent
---@field pareto_k number the shape of the weights' tail
---@field reliable boolean
---@field names string[]
---@field fit ergodic.Fit
---@field rows? table<string, ergodic.SummaryRow>
local Reweighted = { __name = "ergodic.Reweighted" }
Reweighted.__index = Reweighted

---@param self ergodic.Reweighted
---@param call string
---@param names string[]
---@param probabilities number[]
---@return table[]
local function weigh(self, call, names, probabilities)
  if self.fit:size() ~= #self.weights then
    errors.raise("%s: the fit has been extended since; call fit:reweight again", call)
  end
  local columns = {}
  for i = 1, math.max(1, #names) do
    columns[i] = self.fit:column(names[i], call)
  end
  return core.weighted_columns(self.fit:filled_chains(), columns, self.weights, probabilities)
end

---A row for each name under the new prior, with `mean`, `sd`, `q05`, `q50`, `q95` and `mcse_mean`.
---@return table<string, ergodic.SummaryRow>
function Reweighted:summary()
  options.check_self("reweighted:summary", self, Reweighted.__name)
  if not self.rows then
    local rows = {}
    for i, row in ipairs(weigh(self, "reweighted:summary", self.names, { 0.05, 0.5, 0.95 })) do
      rows[self.names[i]] = setmetatable({
        mean = row.mean, sd = row.sd, q05 = row[1], q50 = row[2], q95 = row[3], mcse_mean = row.mcse_mean,
      }, diagnostics.Row)
    end
    self.rows = setmetatable(rows, { __tostring = function() return text.summary(rows, self.names, true) end })
  end
  return self.rows
end

---A quantile under the new prior, or an array of them for an array of probabilities.
---@param name string
---@param p number|number[]
---@return number|number[]|nil
function Reweighted:quantile(name, p)
  options.check_self("reweighted:quantile", self, Reweighted.__name)
  local call = "reweighted:quantile"
  local row = weigh(self, call, { name }, rules.probabilities(call, p))[1]
  return type(p) == "table" and tables.slice(row) or row[1]
end

---@param self ergodic.Reweighted
---@return string[]
local function most_shifted_first(self)
  local names, shifts = {}, {}
  for i, name in ipairs(self.names) do
    local before, after = self.fit:summary()[name], self:summary()[name]
    names[i], shifts[name] = name, (before.sd or 0) > 0 and math.abs(after.mean - before.mean) / before.sd or 0
  end
  table.sort(names, function(a, b) return shifts[a] > shifts[b] end)
  return names
end

---@return string
function Reweighted:__tostring()
  return table.concat({
    ("%s reweighted: effective size %s, Pareto k %s")
      :format(format.count(#self.weights, "draw"), format.ess(self.ess), format.number(self.pareto_k, 1)),
    format.abridged(self.names, function() return most_shifted_first(self) end,
      function(names) return text.summary(self:summary(), names, true) end, "The %d that moved most, of %d."),
    self.reliable and "The weights are reliable."
    or "NOT RELIABLE: a few draws carry most of the weight. Sample the model again with the new prior.",
  }, "\n")
end

---The prior that the draws were made under.
---@param fit ergodic.Fit
---@return fun(state: any, data: any): number
local function original_prior(fit)
  local model = rules.model(CALL, fit)
  if model.stepMCMC and not model.logprior or not (model.stepMCMC or model.loglik) then
    errors.raise("%s: the model must give its prior apart from its likelihood, as logprior and loglik", CALL)
  end
  return model.logprior or function() return 0 end
end

---@param fit ergodic.Fit
---@param logprior fun(state: any, data: any): number
---@return number[]
local function log_ratios(fit, logprior)
  local original, ratios, any_possible = original_prior(fit), {}, false
  for draw = 1, fit:size() do
    local new, old = logprior(fit:state(draw), fit.data), original(fit:state(draw), fit.data)
    if type(new) ~= "number" or new ~= new or new == math.huge then
      errors.raise("%s: the new prior must return a log density, but gave %s at draw %d",
        CALL, errors.describe(new), draw)
    elseif type(old) ~= "number" or old - old ~= 0 then
      errors.raise("%s: the model's logprior is %s at draw %d", CALL, errors.describe(old), draw)
    end
    ratios[draw], any_possible = new - old, any_possible or new > -math.huge
  end
  return any_possible and ratios or errors.raise("%s: the new prior rules out every draw", CALL)
end

---@param fit ergodic.Fit
---@param logprior any
---@return ergodic.Reweighted
function reweight.new(fit, logprior)
  options.check_type(CALL, "the log prior", logprior, "function")
  local weights, ess, pareto_k = core.importance_weights(log_ratios(fit, logprior))
  return setmetatable({
    fit = fit, names = fit.names, weights = weights, ess = ess, pareto_k = pareto_k,
    reliable = ess >= LEAST_ESS and (pareto_k <= MOST_PARETO_K or ess >= EVEN_SHARE * #weights),
  }, Reweighted)
end

return reweight
