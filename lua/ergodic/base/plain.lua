-- Plain data as bytes: nil, booleans, numbers, strings, and tables of those, which may share and
-- cycle. Equal values give equal bytes, and decoding runs no code.

local guard = require "ergodic.base.guard"
local tables = require "ergodic.base.tables"

local plain = {}

local MOST_DEPTH, MOST_COUNT = 100, 1 << 60

local FORMATS = { i = "<j", d = "<d", s = "<s8", r = "<j", ["{"] = "<j" } -- by tag; r refers to an earlier table
local CONSTANTS = { n = {}, t = { true }, f = { false } }
local TAGS = { integer = "i", float = "d", string = "s" }

---@param out string[]
---@param tag string
---@param value any
local function put(out, tag, value)
  out[#out + 1] = tag .. FORMATS[tag]:pack(value)
end

---@param value any
---@param out string[]
---@param seen table tables by identity, and how many there are in `count`
---@param depth integer
---@return string? obstacle
local function write(value, out, seen, depth)
  local kind = math.type(value) or type(value)
  if kind == "nil" or kind == "boolean" then
    out[#out + 1] = value == nil and "n" or value and "t" or "f"
  elseif TAGS[kind] then
    put(out, TAGS[kind], value)
  elseif kind ~= "table" then
    return "a " .. kind
  elseif seen[value] then
    put(out, "r", seen[value])
  elseif getmetatable(value) ~= nil then
    return "a table with a metatable"
  elseif depth > MOST_DEPTH then
    return ("tables nested more than %d deep"):format(MOST_DEPTH)
  else
    seen.count = seen.count + 1
    seen[value] = seen.count
    local keys, other_key = tables.sorted_keys(value)
    if other_key then
      return ("a %s as a key"):format(type(other_key))
    end
    put(out, "{", #keys)
    for _, key in ipairs(keys) do
      local obstacle = write(key, out, seen, depth + 1) or write(value[key], out, seen, depth + 1)
      if obstacle then
        return obstacle
      end
    end
  end
end

---@param value any
---@return string? bytes
---@return string? obstacle what in the value is not plain data
function plain.encode(value)
  local out = {}
  local obstacle = write(value, out, { count = 0 }, 1)
  return not obstacle and table.concat(out) or nil, obstacle
end

---@param bytes string
---@param position integer
---@param made table[]
---@param depth integer
---@return any value
---@return integer position
local function read(bytes, position, made, depth)
  local tag = bytes:sub(position, position)
  if CONSTANTS[tag] then
    return CONSTANTS[tag][1], position + 1
  end
  local value, after = string.unpack(FORMATS[tag], bytes, position + 1)
  if tag == "r" then
    return assert(made[value]), after
  elseif tag ~= "{" then
    return value, after
  end
  assert(depth <= MOST_DEPTH, "nested too deep")
  local result = {}
  made[#made + 1] = result
  for _ = 1, value do
    local key
    key, after = read(bytes, after, made, depth + 1)
    result[key], after = read(bytes, after, made, depth + 1)
  end
  return result, after
end

---Raises an error if `encode` did not make the bytes.
---@param bytes string
---@return any
function plain.decode(bytes)
  return (read(bytes, 1, {}, 1))
end

---A type as `math.type` or else `type` gives it, with "?" after it if it may be nil; or "count". Or a table of
---the forms of a table's fields, in which `each` is that of every entry, and `optional` lets the table be nil.
---@alias ergodic.Form string|table

---@param value any
---@param form ergodic.Form
---@return boolean
local function has_form(value, form)
  local kind = math.type(value) or type(value)
  if form == "count" then
    return kind == "integer" and value >= 0 and value <= MOST_COUNT
  elseif type(form) == "string" then
    return form == kind or form == kind .. "?" or value == nil and form:sub(-1) == "?"
  elseif kind ~= "table" then
    return value == nil and form.optional == true
  end
  for key, part in pairs(form.each and value or form) do
    if key ~= "optional" and not has_form(value[key], form.each or part) then
      return false
    end
  end
  return true
end

---Nil unless the bytes hold a value of this form.
---@param bytes string
---@param form ergodic.Form
---@return any
function plain.decode_record(bytes, form)
  local record = guard.attempt(plain.decode, bytes)
  return has_form(record, form) and record or nil
end

return plain
