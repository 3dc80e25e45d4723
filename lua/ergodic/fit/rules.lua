-- Checks that several of a fit's methods share.

local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"

local rules = {}

rules.names = options.rule("an array of names", function(value)
  return type(value) == "table" and rawlen(value) > 0 and getmetatable(value) == nil
end)

---Raises unless a method was called on an object of its class.
---@param call string such as "fit:draws"
---@param self any
---@param class? string the `__name` of its metatable; by default a fit's
function rules.self(call, self, class)
  local metatable = getmetatable(self)
  if type(metatable) ~= "table" or rawget(metatable, "__name") ~= (class or "ergodic.Fit") then
    errors.raise("%s: call it with a colon, as in %s(...)", call, call)
  end
end

local probability = options.required(options.rule("a number from 0 to 1", function(value)
  return type(value) == "number" and value >= 0 and value <= 1
end))

---A probability or an array of them, as an array.
---@param call string
---@param p any
---@return number[]
function rules.probabilities(call, p)
  local array = type(p) == "table" and p or { p }
  for i = 1, math.max(1, rawlen(array)) do
    options.check_value(call, "a probability", rawget(array, i), probability)
  end
  return array
end

---The fit's model, which must have the closure `field` if one is named.
---@param call string
---@param fit ergodic.Fit
---@param field? string
---@return table
function rules.model(call, fit, field)
  if not fit.model then
    errors.raise("%s: this fit has no model; load it with mc.load(paths, { model = model, data = data })", call)
  elseif field and not fit.model[field] then
    errors.raise("%s: the model has no %s", call, field)
  end
  return fit.model
end

return rules
