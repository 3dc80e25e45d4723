-- The methods of a fit that an analyst turns to once it can be trusted.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local rules = require "ergodic.fit.rules"
local tables = require "ergodic.base.tables"

local MOST_MATRIX_ROWS = 5000

---@class ergodic.FitAnalysis
local Fit = {}

---The quantile of a name's draws at the probability `p`, or an array of them for an array.
---```lua
---local upper_limit = fit:quantile("mu", 0.9)
---local band = fit:quantile("mu", { 0.16, 0.84 })
---```
---@param self ergodic.Fit
---@param name string
---@param p number|number[]
---@return number|number[]|nil
function Fit:quantile(name, p)
  rules.self("fit:quantile", self)
  local column = self:column(name, "fit:quantile")
  local quantiles = core.column_quantiles(self:filled_chains(), column, rules.probabilities("fit:quantile", p))
  return type(p) == "table" and quantiles or quantiles[1]
end

---The ends of the highest-density interval: the narrowest that holds the share `mass` (0.9) of the draws.
---```lua
---local low, high = fit:hdi("sigma", 0.683)
---```
---@param self ergodic.Fit
---@param name string
---@param mass? number
---@return number? low
---@return number? high
function Fit:hdi(name, mass)
  rules.self("fit:hdi", self)
  local column = self:column(name, "fit:hdi")
  mass = options.check_value("fit:hdi", "mass", mass, options.between(0, 1, 0.9))
  return core.narrowest_interval(self:filled_chains(), column, math.ceil(mass * self:size()))
end

---@param fit ergodic.Fit
---@param kind "covariance"|"correlation"
---@param names any
---@return number[][], string[]
local function matrix(fit, kind, names)
  local call, columns = "fit:" .. kind, {}
  names = options.check_value(call, "names", names, rules.names) or tables.slice(fit.names, 1, fit.parameters)
  if #names > MOST_MATRIX_ROWS then
    errors.raise("%s: %d names are more than the limit of %d; list the ones you need", call, #names, MOST_MATRIX_ROWS)
  end
  for i, name in ipairs(names) do
    columns[i] = fit:column(name, call)
  end
  return core.column_correlations(fit:filled_chains(), columns, kind == "covariance"), names
end

---The posterior covariance of `names` (every parameter) as an array of rows, and the names.
---```lua
---local cov, names = fit:covariance()
---```
---@param self ergodic.Fit
---@param names? string[]
---@return number[][] rows
---@return string[] names
function Fit:covariance(names)
  rules.self("fit:covariance", self)
  return matrix(self, "covariance", names)
end

---The posterior correlation of `names` (every parameter) as an array of rows, and the names.
---A correlation with a constant is NaN.
---```lua
---local rho = fit:correlation{ "mu", "sigma" }[1][2]
---```
---@param self ergodic.Fit
---@param names? string[]
---@return number[][] rows
---@return string[] names
function Fit:correlation(names)
  rules.self("fit:correlation", self)
  return matrix(self, "correlation", names)
end

---How far the data moved and narrowed each parameter. Rows come in order and by name, with `name`, `mean`, `sd`,
---`prior_mean`, `prior_sd`, `pull` = (mean - prior_mean) / prior_sd and `shrinkage` = 1 - (sd / prior_sd)^2.
---The options `prior_mean` and `prior_sd`, arrays in the order of `fit.names` or tables by name, give the prior's
---exact moments; by default they come from draws of `genprior`.
---```lua
---local pulls = fit:pulls()
---print(pulls, pulls.mu.shrinkage)
---```
---@param self ergodic.Fit
---@param opts? { prior_mean?: table, prior_sd?: table }
---@return table<string|integer, ergodic.Pull>
function Fit:pulls(opts)
  rules.self("fit:pulls", self)
  return require("ergodic.fit.prior").pulls(self, opts)
end

---The posterior mode, found by `mc.mode` from the best draw. Parameters that were held stay so.
---```lua
---print(fit:mode().values.mu)
---```
---@param self ergodic.Fit
---@return table
function Fit:mode()
  rules.self("fit:mode", self)
  local model = rules.model("fit:mode", self)
  local densities, best = self:draws("lp__"), 1
  for i, density in ipairs(densities) do
    best = density > densities[best] and i or best
  end
  local fixed = {}
  for name in pairs(self.held) do
    fixed[name] = self:draws(name)[best]
  end
  local opts = { data = self.data, init = self:state(best), seed = self.seed, fixed = next(fixed) and fixed }
  return require("ergodic.mode").mode(model, opts)
end

---The posterior under another prior, by weighting the draws. `logprior(state, data)` replaces the model's.
---The result has `:summary()`, `:quantile(name, p)`, the `weights`, their effective size `ess`, `pareto_k`,
---and `reliable`, which is false when the new posterior lies too far from the draws.
---```lua
---local wider = fit:reweight(function(p) return mc.normal.logpdf(p.mu, 0, 20) + mc.gamma.logpdf(p.sigma, 2, 1) end)
---print(wider:summary().mu.mean, wider.reliable)
---```
---@param self ergodic.Fit
---@param logprior fun(state: any, data: any): number
---@return ergodic.Reweighted
function Fit:reweight(logprior)
  rules.self("fit:reweight", self)
  return require("ergodic.fit.reweight").new(self, logprior)
end

---Data sets from the posterior predictive distribution: the model's `gendata` at evenly spaced draws.
---Options: `draws` (all of them), `seed` (the fit's).
---```lua
---local replicas = fit:predict{ draws = 100 }
---```
---@param self ergodic.Fit
---@param opts? { draws?: integer, seed?: integer }
---@return any[]
function Fit:predict(opts)
  rules.self("fit:predict", self)
  return require("ergodic.fit.predictive").draws(self, opts)
end

---Compares the data with replicas from `gendata`, by `statistic(state, data)` (the log likelihood).
---`p_value` is the share of draws where the replica's statistic is at least the observed one; near 0 or 1, the
---model does not fit. The result also has that share's `se`, and the arrays `observed` and `replicated`.
---Options: `draws` (all of them), `seed` (the fit's).
---```lua
---print(fit:predictive_check(function(_, y) return math.max(table.unpack(y)) end).p_value)
---```
---@param self ergodic.Fit
---@param statistic? fun(state: any, data: any): number
---@param opts? { draws?: integer, seed?: integer }
---@return ergodic.PredictiveCheck
function Fit:predictive_check(statistic, opts)
  rules.self("fit:predictive_check", self)
  return require("ergodic.fit.predictive").check(self, statistic, opts)
end

return Fit
