-- The entries of a model's `params`: each gives a parameter's size and constraint.

local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"

local params = {}

---The most numbers that a state may hold.
params.MOST_NUMBERS = 1000000

---@class ergodic.Param
---@field constraint "real"|"above"|"below"|"interval"|"ordered"|"simplex"|"discrete"
---@field lo number
---@field hi number
---@field rank integer 0 for a number, 1 for an array, 2 for a matrix
---@field rows integer
---@field columns integer
---@field call string its constructor
local Param = { __name = "ergodic.param" }

---@param self ergodic.Param
---@return string
function Param.__tostring(self)
  local arguments = self.call == "mc.interval" and { ("%g, %g"):format(self.lo, self.hi) } or {}
  arguments[#arguments + 1] = self.rank == 2 and tostring(self.rows) or nil
  arguments[#arguments + 1] = self.rank > 0 and tostring(self.columns) or nil
  return ("%s(%s)"):format(self.call, table.concat(arguments, ", "))
end

local size_rule = options.whole(0, params.MOST_NUMBERS)
local length_rule = options.required(options.whole(1, params.MOST_NUMBERS))
local bound_rule = options.required(options.rule("a number", function(value)
  return type(value) == "number" and value == value
end))

---@param call string
---@param constraint string
---@param lo number
---@param hi number
---@param n? integer
---@param columns? integer
---@return ergodic.Param
local function new(call, constraint, lo, hi, n, columns)
  n = options.check_value(call, "the size", n, columns == nil and size_rule or options.required(size_rule))
  columns = options.check_value(call, "the number of columns", columns, size_rule)
  return setmetatable({
    call = call,
    constraint = constraint,
    lo = lo,
    hi = hi,
    rank = columns and 2 or n and 1 or 0,
    rows = columns and n or 1,
    columns = columns or n or 1,
  }, Param)
end

---@param value any
---@return boolean
function params.is(value)
  return getmetatable(value) == Param
end

---A parameter that may be any number: one, an array of `n`, or a matrix of `n` rows.
---
---    params = { mu = mc.real(), beta = mc.real(3), B = mc.real(2, 3) }
---@param n? integer
---@param columns? integer
---@return ergodic.Param
function params.real(n, columns)
  return new("mc.real", "real", -math.huge, math.huge, n, columns)
end

---A parameter above 0, sized as in `mc.real`. Kernels move its logarithm.
---
---    params = { sigma = mc.positive() }
---@param n? integer
---@param columns? integer
---@return ergodic.Param
function params.positive(n, columns)
  return new("mc.positive", "above", 0, math.huge, n, columns)
end

---A parameter between `lo` and `hi`, sized as in `mc.real`. Either bound may be infinite.
---
---    params = { rho = mc.interval(-1, 1), df = mc.interval(2, math.huge) }
---@param lo number
---@param hi number
---@param n? integer
---@param columns? integer
---@return ergodic.Param
function params.interval(lo, hi, n, columns)
  lo = options.check_value("mc.interval", "lo", lo, bound_rule) + 0.0
  hi = options.check_value("mc.interval", "hi", hi, bound_rule) + 0.0
  local has_lo, has_hi = lo > -math.huge, hi < math.huge
  if lo >= hi then
    errors.raise("mc.interval: lo must be below hi, got %g and %g", lo, hi)
  elseif has_lo and has_hi and hi - lo == math.huge then
    errors.raise("mc.interval: hi - lo overflows; use math.huge for an end without a bound")
  end
  local constraint = has_hi and "below" or "real"
  if has_lo then
    constraint = has_hi and "interval" or "above"
  end
  return new("mc.interval", constraint, lo, hi, n, columns)
end

---A whole number, sized as in `mc.real`. Closures see a Lua integer. Only your own functions move
---it: a part of `mc.gibbs`, a `propose`, or `stepMCMC`.
---
---    params = { label = mc.discrete(100), mu = mc.real(2) }
---@param n? integer
---@param columns? integer
---@return ergodic.Param
function params.discrete(n, columns)
  return new("mc.discrete", "discrete", -math.huge, math.huge, n, columns)
end

---An array of `n` increasing numbers.
---
---    params = { cuts = mc.ordered(3) }
---@param n integer
---@return ergodic.Param
function params.ordered(n)
  n = options.check_value("mc.ordered", "the size", n, length_rule)
  return new("mc.ordered", "ordered", -math.huge, math.huge, n)
end

---An array of `n` positive numbers that sum to 1.
---
---    params = { weights = mc.simplex(3) }
---@param n integer
---@return ergodic.Param
function params.simplex(n)
  n = options.check_value("mc.simplex", "the size", n, length_rule)
  return new("mc.simplex", "simplex", 0, math.huge, n)
end

return params
