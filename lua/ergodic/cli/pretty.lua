-- Values as the prompt shows them: Lua syntax, cut down to about a screen.

local format = require "ergodic.base.format"
local screen = require "ergodic.base.screen"

local pretty = {}

local MOST_DEPTH = 4
local MOST_ITEMS = { 60, 12, 6, 4 } -- by depth
local MOST_CHARACTERS = 200

---@param value any
local function shows_itself(value)
  local metatable = debug.getmetatable(value)
  return type(value) ~= "table" or metatable and metatable.__tostring
end

---@param value any
---@return string
local function format_item(value)
  if type(value) == "string" then
    local shown = #value > MOST_CHARACTERS and value:sub(1, MOST_CHARACTERS) .. "..." or value
    return (("%q"):format(shown):gsub("\\\n", "\\n"))
  elseif math.type(value) == "float" then
    return value ~= value and "nan" or ("%.7g"):format(value)
  end
  return (tostring(value):gsub("\n.*", " ..."))
end

---Orders names so that beta[2] comes before beta[10].
---@param key any
---@return string
local function sort_key(key)
  return (tostring(key):gsub("%d+", function(digits) return ("0"):rep(20 - #digits) .. digits end))
end

---The length of a table's array part, and its other keys in order.
---@param value table
local function keys_of(value)
  local length, keys, order = 0, {}, {}
  while rawget(value, length + 1) ~= nil do
    length = length + 1
  end
  for key in pairs(value) do
    if math.type(key) ~= "integer" or key < 1 or key > length then
      keys[#keys + 1], order[key] = key, sort_key(key)
    end
  end
  table.sort(keys, function(a, b) return order[a] < order[b] end)
  return length, keys
end

---@param key any
---@return string
local function format_key(key)
  return type(key) == "string" and key:match("^[%a_][%w_]*$") or "[" .. format_item(key) .. "]"
end

---A table on one line if it fits, and otherwise on several.
---@param label string
---@param items string[]
---@param depth integer
---@param is_flat boolean whether items may share a line
---@return string
local function lay_out(label, items, depth, is_flat)
  local indent = ("  "):rep(depth)
  local line = label .. "{ " .. table.concat(items, " ") .. " }"
  if #indent + format.width(line) <= screen.columns() and not line:find("\n") then
    return line
  end
  local body = format.fill(items, indent, indent, is_flat and screen.columns() or 0)
  return ("%s{\n%s\n%s}"):format(label, body, indent:sub(3))
end

---@param value any
---@param depth integer
---@param label string what precedes the value on its line
---@param open table<table, boolean> the tables that hold this one
---@return string
local function format_nested(value, depth, label, open)
  if shows_itself(value) then
    return label .. format_item(value)
  elseif open[value] or depth > MOST_DEPTH then
    return label .. (open[value] and "<cycle>" or "{...}")
  end
  open[value] = true
  local length, keys = keys_of(value)
  local items, is_flat, most = {}, true, MOST_ITEMS[depth]
  local function add(item, item_label)
    items[#items + 1] = format_nested(item, depth + 1, item_label, open) .. ","
    is_flat = is_flat and shows_itself(item)
  end
  for index = 1, math.min(length, most) do
    add(value[index], "")
  end
  for index = 1, math.min(#keys, math.max(most, MOST_ITEMS[2])) do
    add(value[keys[index]], format_key(keys[index]) .. " = ")
  end
  open[value] = nil
  if #items == 0 then
    return label .. "{}"
  elseif #items < length + #keys then
    items[#items + 1] = ("... %d more,"):format(length + #keys - #items)
  end
  items[#items] = items[#items]:sub(1, -2)

  return lay_out(label, items, depth, is_flat)
end

---@param value any
---@return string
function pretty.format(value)
  return shows_itself(value) and tostring(value) or format_nested(value, 1, "", {})
end

---Prints an expression's values. A picture has shown itself already, and `io.write` returns only its file.
---@param ... any
function pretty.print(...)
  local output = package.loaded["ergodic.plot.output"]
  if select("#", ...) == 0 or ... == io.stdout or ... == io.stderr or output and output.has_just_shown(...) then
    return
  end
  local texts = table.pack(...)
  for index = 1, texts.n do
    texts[index] = pretty.format(texts[index])
  end
  local line = table.concat(texts, "\t")
  print(line:find("\n") and table.concat(texts, "\n") or line)
end

return pretty
