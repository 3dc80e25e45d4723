-- The methods of a fit that reach its draws.

local errors = require "ergodic.base.errors"
local format = require "ergodic.base.format"
local options = require "ergodic.base.options"
local rules = require "ergodic.fit.rules"
local spelling = require "ergodic.base.spelling"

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

---@class ergodic.FitDraws
local Fit = {}

---What `compute` gives, kept until the fit is extended.
---@nodoc
---@param self ergodic.Fit
---@param key string
---@param compute fun(self: ergodic.Fit): any
---@return any
function Fit:cached(key, compute)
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
---@param self ergodic.Fit
---@param name any
---@param call? string
---@return integer
function Fit:column(name, call)
  local column = self:cached("columns", number_columns)[name]
  if not column then
    local hint = spelling.hint(name, self.names) or ("the names are " .. format.list(self.names))
    errors.raise("%s: nothing is named %s; %s", call or "fit", errors.describe(name), hint)
  end
  return column
end

---Where one of the sampler's columns is, if the fit has it.
---@nodoc
---@param self ergodic.Fit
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
---@param self ergodic.Fit
---@param chain integer
---@return ergodic.Draws
function Fit:chain_draws(chain)
  local draws = self.chains[chain].draws
  return type(draws) == "function" and self:cached("chain " .. chain, draws) or draws --[[@as ergodic.Draws]]
end

---The draws of each chain that has any.
---@nodoc
---@param self ergodic.Fit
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
---@param self ergodic.Fit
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
---@param self ergodic.Fit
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
---@param self ergodic.Fit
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

return Fit
