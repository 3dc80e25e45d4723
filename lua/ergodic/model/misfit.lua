-- Says why a state does not fit a layout. The C core only finds out that it does not.

local errors = require "ergodic.base.errors"

local misfit = {}

---@param value any
---@param label string
---@param length integer
---@return string?
local function of_length(value, label, length)
  if type(value) ~= "table" then
    return ("%s must be an array of %d, got %s"):format(label, length, errors.describe(value))
  elseif rawlen(value) ~= length then
    return ("%s must have %d entries, got %d"):format(label, length, rawlen(value))
  end
end

---@param value any
---@param label string
---@param sizes integer[] the lengths at each depth
---@param depth integer
---@param check fun(value: any, label: string): string?
---@return string?
local function of_entries(value, label, sizes, depth, check)
  if depth > #sizes then
    return check(value, label)
  end
  local fault = of_length(value, label, sizes[depth])
  for i = 1, sizes[depth] do
    fault = fault or of_entries(rawget(value, i), ("%s[%d]"):format(label, i), sizes, depth + 1, check)
  end
  return fault
end

---The first fault that `check` finds in a number of the state, or a wrong length on the way there.
---@param layout ergodic.Layout
---@param state any
---@param check fun(value: any, label: string, field: ergodic.Field): string?
---@return string?
local function of_numbers(layout, state, check)
  for _, field in ipairs(layout.fields) do
    local value = state
    if not layout.bare then
      value = rawget(state, field.key)
    end
    local sizes = ({ {}, { field.columns }, { field.rows, field.columns } })[field.rank + 1]
    local fault = of_entries(value, field.label, sizes, 1, function(entry, label) return check(entry, label, field) end)
    if fault then
      return fault
    end
  end
end

---@param layout ergodic.Layout
---@param state any
---@return string?
function misfit.of_shape(layout, state)
  if not layout.bare then
    if type(state) ~= "table" then
      return "it must be a table of named values, got " .. errors.describe(state)
    end
    local known = {}
    for _, key in ipairs(layout.keys) do
      known[key] = true
    end
    for key in next, state do
      if not known[key] then
        return ("its field %s is missing from %s"):format(errors.describe(key), layout.origin)
      end
    end
  end
  return of_numbers(layout, state, function(value, label)
    if type(value) ~= "number" and not (layout.lenient and type(value) == "boolean") then
      return ("%s must be a number, got %s"):format(label, errors.describe(value))
    end
  end)
end

---What a field's constraint asks of it, as a sentence.
---@param field ergodic.Field
---@return string
function misfit.demand(field)
  local wants = {
    above = field.lo == 0 and "positive" or ("above %g"):format(field.lo),
    below = ("below %g"):format(field.hi),
    interval = ("between %g and %g"):format(field.lo, field.hi),
    ordered = "in increasing order",
    simplex = "positive numbers that sum to 1",
  }
  return ("%s must be %s"):format(field.label, wants[field.constraint] or "finite")
end

---For a state of the right shape.
---@param layout ergodic.Layout
---@param state any
---@return string
function misfit.of_values(layout, state)
  local values = {}
  return of_numbers(layout, state, function(value, label, field)
    values[#values + 1] = value
    if value - value ~= 0 then
      return ("%s must be finite, got %s"):format(label, errors.describe(value))
    elseif field.constraint == "discrete" and (value % 1 ~= 0 or math.abs(value) > 2 ^ 53) then
      return ("%s is discrete and must be a whole number, got %s"):format(label, errors.describe(value))
    elseif value < field.lo or value > field.hi then
      return ("%s, but %s is %s"):format(misfit.demand(field), label, errors.describe(value))
    end
  end) or misfit.demand(layout.fields[layout.shape:broken(values, false)])
end

return misfit
