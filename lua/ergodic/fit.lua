-- The result of sampling. Making one computes nothing: each answer is worked out when it is first
-- asked for, by a module in fit/, and kept until the fit is extended.

local analysis = require "ergodic.fit.analysis"
local core = require "ergodic.core"
local diagnostics = require "ergodic.diagnostics"
local draw_methods = require "ergodic.fit.draws"
local errors = require "ergodic.base.errors"
local guard = require "ergodic.base.guard"
local options = require "ergodic.base.options"
local rules = require "ergodic.fit.rules"
local tables = require "ergodic.base.tables"
local totals = require "ergodic.fit.totals"

---@class ergodic.Fit: ergodic.FitDraws, ergodic.FitAnalysis
---@field names string[] the parameters, then the derived values
---@field parameters integer how many of the names are parameters; 0 if the states could not be kept
---@field sampler string[] the sampler's own columns, such as "lp__"
---@field chains ergodic.FitChain[]
---@field converged boolean whether the verdict found no problem
---@field acceptance? number the mean acceptance rate after warm-up
---@field divergences integer
---@field invalid integer proposals rejected for an invalid parameter or a NaN density
---@field compiled? boolean whether the density ran in C
---@field why_not_compiled? string
---@field seed? integer
---@field kernel? string
---@field warmup? integer
---@field thin integer
---@field max_depth integer
---@field model? table
---@field data any
---@field layout table
---@field bounds? ergodic.Bound[] those that built-in kernels kept inside
---@field held table<string, true> parameters that no kernel was meant to move
---@field discrete table<string, true>
---@field proposals? table
---@field interrupted? boolean
---@field output? string the prefix of the files that the run wrote
---@field paths? string[] its Stan CSV files
---@field note? string set if it was resumed on another type of processor
---@field foreign? boolean loaded from files that do not tell parameters from derived values and constants
---@field cache table<string, any>
---@field sample_more? fun(draws: integer): table? runs the chains on, and returns the fields that have changed
local Fit = {}

local fit = {}

local metatable = { __name = "ergodic.Fit" }

---@param self ergodic.Fit
---@return table<string, ergodic.SummaryRow>
local function summarize(self)
  local summary = {}
  for i, row in ipairs(diagnostics.rows(self:filled_chains(), #self.sampler + 1, #self.names)) do
    summary[self.names[i]] = row
  end
  local names = self.names
  return setmetatable(summary, {
    __tostring = function() return require("ergodic.fit.text").summary(summary, names) end,
  })
end

---A row for each name, with `mean`, `sd`, `q05`, `q50`, `q95`, `mcse_mean`, `rhat`, `ess_bulk` and
---`ess_tail`. One that is undefined is nil. Printing it shows every row.
---```lua
---print(fit:summary().mu.mean)
---```
---@return table<string, ergodic.SummaryRow>
function Fit:summary()
  rules.self("fit:summary", self)
  return self:cached("summary", summarize)
end

---Whether the fit can be trusted, as data: `converged`, a `headline`, and arrays of `problems` and of milder
---`notes`. Each of those has a `kind`, a `message`, `advice` and the `names` that it concerns.
---```lua
---for _, problem in ipairs(fit:verdict().problems) do print(problem.message, problem.advice) end
---```
---@return ergodic.Verdict
function Fit:verdict()
  rules.self("fit:verdict", self)
  return self:cached("verdict", function() return core.in_c_locale(require("ergodic.fit.verdict").judge, self) end)
end

---The names, from the one with the worst diagnostics to the one with the best.
---@return string[]
function Fit:worst_first()
  rules.self("fit:worst_first", self)
  return require("ergodic.fit.quantities").worst_first(self)
end

---Draws of the parameters from the model's `genprior`, as a fit of their own; nil if there is no `genprior`.
---```lua
---local prior_median = fit:prior():quantile("mu", 0.5)
---```
---@return ergodic.Fit?
function Fit:prior()
  rules.self("fit:prior", self)
  return self:cached("prior", function()
    local fields = require("ergodic.fit.prior").sample(self)
    return fields and fit.new(fields)
  end)
end

---Adds `draws` to each chain, and returns the fit. The result is that of one longer run.
---```lua
---if not fit.converged then fit:extend(2000) end
---```
---@param draws integer
---@return ergodic.Fit
function Fit:extend(draws)
  rules.self("fit:extend", self)
  draws = options.check_value("fit:extend", "draws", draws, options.required(options.whole(0, (1 << 31) - 1)))
  if not self.sample_more then
    errors.raise("fit:extend: this fit holds only draws, and no chains that could carry on")
  end
  -- An interrupted extension leaves new draws behind too.
  local _ <close> = guard.finally(function() self.cache = {} end)
  for field, value in pairs(self.sample_more(draws) or {}) do
    self[field] = value
  end
  return self
end

---Writes one Stan CSV file per chain, `prefix_1.csv` and so on, and returns their paths.
---It refuses to replace other draws unless `overwrite` (false) is true.
---```lua
---local paths = fit:save("run", { overwrite = true })
---```
---@param prefix string
---@param opts? { overwrite?: boolean }
---@return string[]
function Fit:save(prefix, opts)
  rules.self("fit:save", self)
  return require("ergodic.files.stan.save").fit(self, prefix, opts)
end

---Draws a picture in the terminal, or into `opts.file` (PNG, SVG or PDF). `kind` is `"trace"`, `"histogram"`,
---`"autocorrelation"`, `"rank"`, `"pairs"`, `"walk"`, `"pulls"` or `"correlations"`; `opts.params` picks names.
---```lua
---fit:plot("trace", { params = { "mu" } })
---```
---@param kind string
---@param opts? table
---@return string
function Fit:plot(kind, opts)
  rules.self("fit:plot", self)
  return core.in_c_locale(require("ergodic.plot").fit, self, kind, opts)
end

---Writes one self-contained HTML page, with the verdict, the summary and pictures.
---```lua
---fit:report("fit.html")
---```
---@param path string
---@return any
function Fit:report(path)
  rules.self("fit:report", self)
  return core.in_c_locale(require("ergodic.fit.html").write, self, path)
end

function metatable.__index(self, key)
  if key == "converged" then
    return self:verdict().converged
  elseif totals[key] then
    return self:cached(key, totals[key])
  end
  return Fit[key] or draw_methods[key] or analysis[key]
end

function metatable.__tostring(self)
  return require("ergodic.fit.text").fit(self)
end

---Makes a fit of the fields, which are those of `ergodic.Fit` that are not worked out from the draws.
---@param fields table
---@return ergodic.Fit
function fit.new(fields)
  local defaults = { parameters = #fields.names, thin = 1, max_depth = 10, held = {}, discrete = {}, cache = {} }
  return setmetatable(tables.merged(defaults, fields), metatable)
end

return fit
