-- What Lua's table library lacks.

local core = require "ergodic.core"

local tables = {}

local IS_SCALAR = { number = true, string = true, boolean = true }

---A new table with the entries of all the given ones. The later of two wins.
---@param ... table
---@return table
function tables.merged(...)
  local merged = {}
  for _, source in ipairs({ ... }) do
    for key, value in next, source do
      merged[key] = value
    end
  end
  return merged
end

---@generic T
---@param array T[]
---@param first? integer
---@param last? integer
---@return T[]
function tables.slice(array, first, last)
  return table.move(array, first or 1, last or #array, 1, {})
end

---Adds `more` to the end of `array`, and returns that.
---@generic T
---@param array T[]
---@param more T[]
---@return T[]
function tables.extend(array, more)
  return table.move(more, 1, #more, #array + 1, array)
end

---@generic T
---@param value T
---@param count integer
---@return T[]
function tables.repeated(value, count)
  local array = {}
  for i = 1, count do
    array[i] = value
  end
  return array
end

---The keys that are numbers, strings or booleans, in that order. Unlike that of `next`, it is the same in every
---process and locale.
---@param value table
---@return any[] keys
---@return any other_key one of another type, if there is any
function tables.sorted_keys(value)
  local keys, other_key, in_order = {}, nil, true
  for key in next, value do
    if IS_SCALAR[type(key)] then
      keys[#keys + 1] = key
      in_order = in_order and key == #keys
    else
      other_key = key
    end
  end
  if not in_order then
    table.sort(keys, core.key_before)
  end
  return keys, other_key
end

---Nil unless the value is an array with no gaps, no other keys, and entries that all pass the test.
---@param value any
---@param is_entry fun(entry: any): boolean
---@return integer?
function tables.array_length(value, is_entry)
  if type(value) ~= "table" then
    return nil
  end
  local count = 0
  for _ in next, value do
    count = count + 1
    local entry = rawget(value, count)
    if entry == nil or not is_entry(entry) then
      return nil
    end
  end
  return count
end

---@param value any
---@param class string the `__name` of a metatable
---@return boolean
function tables.is_a(value, class)
  local metatable = getmetatable(value)
  return type(metatable) == "table" and rawget(metatable, "__name") == class
end

return tables
