-- The result of sampling. Making one computes nothing: each answer is worked out when it is first
-- asked for, by a module in fit/, and kept until the fit is extended.

local analysis = require "ergodic.fit.analysis"
local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local rules = require "ergodic.fit.rules"
local totals = require "ergodic.fit.totals"

---A row per draw: the sampler's columns, then parameters, then derived values.
---@class ergodic.Draws
---@field rows fun(self): integer
---@field columns fun(self): integer
---@field reserve fun(self, more: integer)
---@field clear fun(self)
---@field append fun(self, row: number[])
---@field row fun(self, row: integer, first?: integer, count?: integer): number[]
---@field column fun(self, column: integer, into?: number[]): number[]

---@class ergodic.FitChain
---@field id integer
---@field draws ergodic.Draws|fun(): ergodic.Draws a function is called when the draws are first needed
---@field acceptance? number this and the two counts cover every step after warm-up, thinned or not
---@field divergences? integer
---@field invalid? integer
---@field step_size? number
---@field inverse_metric? number[]
---@field warmup_seconds? number
---@field sampling_seconds? number
---@field seed? integer where chains that were loaded together differ in it

---@class ergodic.Fit: ergodic.FitAnalysis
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
---@field held table<string, true> parameters that no kernel was meant to move
---@field discrete table<string, true>
---@field proposals? table
---@field interrupted? boolean
---@field output? string the prefix of the files that the run wrote
---@field paths? string[] its Stan CSV files
---@field note? string set if it was resumed on another type of processor
---@field foreign? boolean loaded from files that do not tell parameters from derived values and constants
---@field cache table<string, any>
---@field sample_more? fun(draws: integer): table?
local Fit = {}

local metatable = { __name = "ergodic.Fit" }

---@param self ergodic.Fit
---@param key string
---@param compute fun(self: ergodic.Fit): any
---@return any
local function cached(self, key, compute)
  if self.cache[key] == nil then
    self.cache[key] = compute(self)
  end
  return self.cache[key]
end

---@param self ergodic.Fit
---@return table<string, integer>
local function number_columns(self)
  local columns = {}
  for i, name in ipairs(self.sampler) do
    columns[name] = i
  end
  for i, name in ipairs(self.names) do
    columns[name] = #self.sampler + i
  end
  return columns
end

---Where a name is in each row of draws.
---@nodoc
---@param name any
---@param call? string
---@return integer
function Fit:column(name, call)
  local column = cached(self, "columns", number_columns)[name]
  if not column then
    local guess = options.closest(name, self.names)
    local hint = guess and ('did you mean "%s"?'):format(guess)
      or "the names are " .. require("ergodic.base.format").list(self.names)
    errors.raise("%s: nothing is named %s; %s", call or "fit", errors.describe(name), hint)
  end
  return column
end

---Where one of the sampler's columns is, if the fit has it.
---@nodoc
---@param name string
---@return integer?
function Fit:sampler_column(name)
  for column, sampler_name in ipairs(self.sampler) do
    if sampler_name == name then
      return column
    end
  end
end

---@nodoc
---@param chain integer
---@return ergodic.Draws
function Fit:chain_draws(chain)
  local draws = self.chains[chain].draws
  return type(draws) == "function" and cached(self, "chain " .. chain, draws) or draws --[[@as ergodic.Draws]]
end

---The draws of each chain that has any.
---@nodoc
---@return ergodic.Draws[]
function Fit:filled_chains()
  local filled = {}
  for chain = 1, #self.chains do
    if self:chain_draws(chain):rows() > 0 then
      filled[#filled + 1] = self:chain_draws(chain)
    end
  end
  return filled[1] and filled or errors.raise("the fit has no draws")
end

---The number of draws in all chains together.
---@return integer
function Fit:size()
  rules.self("fit:size", self)
  local size = 0
  for chain = 1, #self.chains do
    size = size + self:chain_draws(chain):rows()
  end
  return size
end

---The draws of one name, as an array: from one chain, or from all of them in order.
---The sampler's columns, such as `"lp__"`, have names too.
---```lua
---local mu, second_chain = fit:draws("mu"), fit:draws("mu", 2)
---```
---@param name string
---@param chain? integer
---@return number[]
function Fit:draws(name, chain)
  rules.self("fit:draws", self)
  local column = self:column(name, "fit:draws")
  chain = options.check_value("fit:draws", "chain", chain, options.whole(1, #self.chains))
  local values
  for i = chain or 1, chain or #self.chains do
    values = self:chain_draws(i):column(column, values)
  end
  return values
end

---Draw `i` in the model's shape, counting through the chains in order as `fit:draws` does.
---```lua
---local last = fit:state(fit:size())
---```
---@param i integer
---@return any
function Fit:state(i)
  rules.self("fit:state", self)
  if self.parameters == 0 then
    errors.raise("this fit keeps only derived values, so it has no states")
  end
  local row = math.type(i) and math.tointeger(i) or 0
  for chain = 1, #self.chains do
    local draws = self:chain_draws(chain)
    if row >= 1 and row <= draws:rows() then
      return self.layout:unflatten(draws:row(row, #self.sampler + 1, self.parameters))
    end
    row = row > 0 and row - draws:rows() or 0
  end
  errors.raise("fit:state: i must be a whole number from 1 to %d, got %s", self:size(), errors.describe(i))
end

---@param self ergodic.Fit
---@return table<string, ergodic.SummaryRow>
local function summarize(self)
  local summary = {}
  for i, row in ipairs(core.summarize_columns(self:filled_chains(), #self.sampler + 1, #self.names)) do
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
  return cached(self, "summary", summarize)
end

---Whether the fit can be trusted, as data: `converged`, a `headline`, and arrays of `problems` and of milder
---`notes`. Each of those has a `kind`, a `message`, `advice` and the `names` that it concerns.
---```lua
---for _, problem in ipairs(fit:verdict().problems) do print(problem.message, problem.advice) end
---```
---@return ergodic.Verdict
function Fit:verdict()
  rules.self("fit:verdict", self)
  return cached(self, "verdict", function() return core.in_c_locale(require("ergodic.fit.verdict").judge, self) end)
end

---The names, from the one with the worst diagnostics to the one with the best.
---@return string[]
function Fit:worst_first()
  rules.self("fit:worst_first", self)
  return require("ergodic.fit.quantities").worst_first(self)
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
  local _ <close> = setmetatable({}, { __close = function() self.cache = {} end })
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
    return cached(self, key, totals[key])
  end
  return Fit[key] or analysis[key]
end

function metatable.__tostring(self)
  return require("ergodic.fit.text").fit(self)
end

local fit = {}

---Makes a fit of the fields, which are those of `ergodic.Fit` that are not worked out from the draws.
---`extend(draws)` runs the chains on, and returns the fields that have changed.
---@param fields table
---@return ergodic.Fit
function fit.new(fields)
  local self = { parameters = #fields.names, thin = 1, max_depth = 10, held = {}, discrete = {}, cache = {} }
  for field, value in pairs(fields) do
    self[field == "extend" and "sample_more" or field] = value
  end
  return setmetatable(self, metatable)
end

---@param value any
---@return boolean
function fit.is(value)
  return getmetatable(value) == metatable
end

return fit
