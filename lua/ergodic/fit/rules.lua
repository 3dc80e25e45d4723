-- Checks that several of a fit's methods share.

local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"

local rules = {}

rules.names = options.rule("an array of names", function(value)
  return type(value) == "table" and rawlen(value) > 0 and getmetatable(value) == nil
end)

---@param call string
---@param self any
function rules.self(call, self)
  options.check_self(call, self, "ergodic.Fit")
end

local probability = options.required(options.within(0, 1))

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
