-- The shape of a loaded fit's states. Our files describe it, field by field: "mu,beta:3,B:2:3".
-- An integer key is "#1", and a state that is its one field has the key "". Other files have only names.

local columns = require "ergodic.files.stan.columns"
local errors = require "ergodic.base.errors"

local states = {}

---@class ergodic.LoadedLayout
---@field names string[]
---@field description? string
---@field discrete table<string, true>
---@field paths? any[][] the keys that lead to each number, from a table that holds the state at [1]
local Layout = {}
Layout.__index = Layout

---@param key? string|integer
---@param indices integer[]
---@return any[]
local function path_to(key, indices)
  return table.move(indices, 1, #indices, key and 3 or 2, { 1, key })
end

---@param description string
---@param count integer
---@return any[][]
local function described_paths(description, count)
  local paths = {}
  for field in (description .. ","):gmatch("([^,]*),") do
    local word, rows, width = field:match("^([^:]*):?([0-9]*):?([0-9]*)")
    local key = word ~= "" and (math.tointeger(tonumber(word:match("^#(.*)") or "")) or columns.unescape(word)) or nil
    rows, width = math.tointeger(tonumber(rows)), math.tointeger(tonumber(width))
    for offset = 0, math.min((rows or 1) * (width or 1), count + 1 - #paths) - 1 do
      local indices = width and { offset // width + 1, offset % width + 1 } or { rows and offset + 1 }
      paths[#paths + 1] = path_to(key, indices)
    end
  end
  if #paths ~= count then
    errors.raise("fit:state: the file's ergodic_shape does not match its columns")
  end
  return paths
end

---@param names string[]
---@return any[][]
local function named_paths(names)
  local paths = {}
  for index, name in ipairs(names) do
    paths[index] = path_to(columns.split(name))
  end
  return paths
end

---@return any[][]
function Layout:all_paths()
  self.paths = self.paths or self.description and described_paths(self.description, #self.names)
    or named_paths(self.names)
  return self.paths
end

---@param values number[]
---@return any
function Layout:unflatten(values)
  local root = {}
  for index, path in ipairs(self:all_paths()) do
    local node, name = root, self.names[index]
    for depth = 1, #path - 1 do
      node[path[depth]] = node[path[depth]] or {}
      node = node[path[depth]]
      if type(node) ~= "table" then
        errors.raise("fit:state: %s is part of something that is also a single number", errors.describe(name))
      end
    end
    node[path[#path]] = self.discrete[name] and math.tointeger(values[index]) or values[index]
  end
  return root[1]
end

---@param state any
---@param what string
---@return number[]
function Layout:flatten(state, what)
  local values = {}
  for index, path in ipairs(self:all_paths()) do
    local node = { state } ---@type any
    for _, key in ipairs(path) do
      node = type(node) == "table" and node[key] or nil
    end
    values[index] = type(node) == "number" and node
      or errors.raise("%s has no number for %s", what, errors.describe(self.names[index]))
  end
  return values
end

---@param shaped table a sampler's layout, or a loaded one
---@return string?
function states.describe(shaped)
  if not shaped.fields then
    return shaped.description
  end
  local fields = {}
  for i, field in ipairs(shaped.fields) do
    local key = shaped.bare and "" or type(field.key) == "string" and columns.word(field.key) or "#" .. field.key
    fields[i] = field.rank == 2 and ("%s:%d:%d"):format(key, field.rows, field.columns)
      or field.rank == 1 and key .. ":" .. field.count or key
  end
  return table.concat(fields, ",")
end

---@param names string[] of the parameters
---@param description? string
---@param discrete table<string, true>
---@return ergodic.LoadedLayout
function states.new(names, description, discrete)
  return setmetatable({ names = names, description = description, discrete = discrete }, Layout)
end

return states
