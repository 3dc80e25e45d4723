-- Plain data as bytes: nil, booleans, numbers, strings, and tables of those, which may share and
-- cycle. Equal values give equal bytes, and decoding runs no code.

local core = require "ergodic.core"
local guard = require "ergodic.base.guard"

local plain = {}

local MOST_DEPTH, MOST_COUNT = 100, 1 << 60

local key_rank = { boolean = 1, number = 2, string = 3 }

---@param a any
---@param b any
---@return boolean
local function key_order(a, b)
  if type(a) ~= type(b) then
    return key_rank[type(a)] < key_rank[type(b)]
  elseif type(a) == "boolean" then
    return b and not a
  end
  return core.key_before(a, b)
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
  elseif kind == "integer" or kind == "float" or kind == "string" then
    out[#out + 1] = string.pack(kind == "integer" and "<c1j" or kind == "float" and "<c1d" or "<c1s8",
      kind == "float" and "d" or kind:sub(1, 1), value)
  elseif kind ~= "table" then
    return "a " .. kind
  elseif seen[value] then
    out[#out + 1] = string.pack("<c1j", "r", seen[value])
  elseif getmetatable(value) ~= nil then
    return "a table with a metatable"
  elseif depth > MOST_DEPTH then
    return ("tables nested more than %d deep"):format(MOST_DEPTH)
  else
    seen.count = seen.count + 1
    seen[value] = seen.count
    local keys = {}
    for key in next, value do
      if not key_rank[type(key)] then
        return ("a %s as a key"):format(type(key))
      end
      keys[#keys + 1] = key
    end
    table.sort(keys, key_order)
    out[#out + 1] = string.pack("<c1j", "{", #keys)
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

local formats = { i = "<j", d = "<d", s = "<s8", r = "<j", ["{"] = "<j" }
local constants = { n = {}, t = { true }, f = { false } }

---@param bytes string
---@param position integer
---@param tables table[]
---@param depth integer
---@return any value
---@return integer position
local function read(bytes, position, tables, depth)
  local tag = bytes:sub(position, position)
  if constants[tag] then
    return constants[tag][1], position + 1
  end
  local value, after = string.unpack(formats[tag], bytes, position + 1)
  if tag == "r" then
    return assert(tables[value]), after
  elseif tag ~= "{" then
    return value, after
  end
  assert(depth <= MOST_DEPTH, "nested too deep")
  local result = {}
  tables[#tables + 1] = result
  for _ = 1, value do
    local key
    key, after = read(bytes, after, tables, depth + 1)
    result[key], after = read(bytes, after, tables, depth + 1)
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
