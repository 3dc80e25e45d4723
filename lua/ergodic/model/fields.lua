-- Finds the fields of a model's `params`, or of an example of its state.

local errors = require "ergodic.base.errors"
local params = require "ergodic.params"
local tables = require "ergodic.base.tables"

local fields = {}

---The parameter that a number, an array or a matrix stands for.
---@param value any
---@param lenient? boolean
---@return ergodic.Param?
function fields.param_like(value, lenient)
  local function is_number(entry)
    return type(entry) == "number" or (lenient == true and type(entry) == "boolean")
  end
  if is_number(value) then
    return params.real()
  end
  local length = tables.array_length(value, is_number)
  if length then
    return params.real(length)
  end
  local columns = type(value) == "table" and tables.array_length(rawget(value, 1), is_number)
  local fits = {} -- one row may stand in many places
  local rows = columns and tables.array_length(value, function(row)
    if type(row) == "table" and not fits[row] then
      fits[row] = tables.array_length(row, is_number) == columns
    end
    return fits[row] == true
  end)
  return rows and params.real(rows, columns --[[@as integer]]) or nil
end

---@class ergodic.Fields
---@field bare boolean the value is its one field, whose key is then 1
---@field keys (string|integer)[] in order
---@field params table<string|integer, ergodic.Param>

---@param value any
---@param to_param fun(entry: any): ergodic.Param?
---@return ergodic.Fields?
---@return string? culprit the entry that stands for no parameter
function fields.of(value, to_param)
  local whole = to_param(value)
  if whole then
    return { bare = true, keys = { 1 }, params = { whole } }
  elseif type(value) ~= "table" then
    return nil, errors.describe(value)
  end
  local found, known = {}, {} -- one table may stand in many places
  for key, entry in next, value do
    found[key] = (type(key) == "string" or math.type(key) == "integer") and (known[entry] or to_param(entry))
    if not found[key] then
      return nil, ("%s in its field %s"):format(errors.describe(entry), errors.describe(key))
    elseif type(entry) == "table" then
      known[entry] = found[key]
    end
  end
  return { bare = false, keys = tables.sorted_keys(found), params = found }
end

return fields
