-- The checks that the plain Monte Carlo calls share.

local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"

local rules = {}

rules.MOST_DRAWS = 100000000
rules.closure = options.typed("function")
rules.finite = options.between(-math.huge, math.huge)

local COUNT = options.required(options.whole(0, rules.MOST_DRAWS))

---The argument of a sampler that `call` made.
---@param call string
---@param n any
---@return integer
function rules.count(call, n)
  return options.check_value(call, "the sampler's n", n, COUNT)
end

---@param call string
---@param lo any
---@param hi any
function rules.interval(call, lo, hi)
  options.check_value(call, "lo", lo, options.required(rules.finite))
  options.check_value(call, "hi", hi, options.required(rules.finite))
  if lo + 0.0 >= hi + 0.0 then
    errors.raise("%s: lo must be below hi, got %s and %s", call, lo, hi)
  end
end

---Calls a user's sampler.
---@param call string
---@param name string
---@param sampler fun(n: integer): any
---@param n integer
---@return any[]
function rules.draws(call, name, sampler, n)
  local draws = sampler(n)
  if type(draws) ~= "table" then
    errors.raise("%s: %s(%d) must return an array of %d draws, got %s", call, name, n, n, errors.describe(draws))
  elseif rawlen(draws) ~= n then
    errors.raise("%s: %s(%d) returned %d draws; it must return exactly %d", call, name, n, rawlen(draws), n)
  end
  return draws
end

---Says where a function was called, as the end of a sentence.
---@param x any
---@return string
function rules.place(x)
  return type(x) == "table" and "at one of the points" or "at " .. errors.describe(x)
end

return rules
