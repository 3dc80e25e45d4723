-- The shape of a loaded fit's states, rebuilt from its names.

local columns = require "ergodic.files.stan.columns"
local errors = require "ergodic.errors"

local layout = {}

---@class ergodic.NamedLayout
---@field names string[]
---@field shape string
---@field discrete table<string, true>
---@field paths? any[][] the keys that lead to each number, from a table that holds the state at [1]
local Layout = {}
Layout.__index = Layout

---@param index integer
---@return any[]
function Layout:path_of(index)
  if self.shape == "number" then
    return { 1 }
  elseif self.shape == "array" then
    return { 1, index }
  end
  local stem, indices = columns.split(self.names[index])
  local path = { 1, self.shape ~= "matrix" and stem or nil }
  return table.move(indices, 1, #indices, #path + 1, path)
end

---@return any[][]
function Layout:all_paths()
  if not self.paths then
    local paths = {}
    for index = 1, #self.names do
      paths[index] = self:path_of(index)
    end
    self.paths = paths
  end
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

---What the names alone do not tell about a state.
---@param state any
---@return "number"|"array"|"matrix"|"fields"
function layout.shape_of(state)
  if type(state) == "number" then
    return "number"
  end
  return type(state[1]) == "number" and "array" or state[1] and "matrix" or "fields"
end

---@param names string[] of the parameters
---@param shape string
---@param discrete table<string, true>
---@return ergodic.NamedLayout
function layout.new(names, shape, discrete)
  return setmetatable({ names = names, shape = shape, discrete = discrete }, Layout)
end

return layout
