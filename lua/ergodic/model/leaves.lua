-- The numbers and booleans in a state of any shape, by names such as "groups[2].mean".

local errors = require "ergodic.base.errors"
local params = require "ergodic.params"
local tables = require "ergodic.base.tables"

local leaves = {}

local MOST_DEPTH, MOST_VISITS = 20, 2 * params.MOST_NUMBERS

---@class ergodic.LeafSearch
---@field found table<string, number|boolean>
---@field visits integer
---@field seen table<table, true> those that hold tables, which are followed once, since they may form cycles

---@param path? string
---@param key any
---@return string?
local function child_path(path, key)
  if math.type(key) == "integer" then
    return ("%s[%d]"):format(path or "theta", key)
  elseif type(key) == "string" then
    return path and path .. "." .. key or key
  end
end

---@param search ergodic.LeafSearch
---@param value any
---@param path? string
---@param depth integer
local function collect(search, value, path, depth)
  search.visits = search.visits + 1
  if search.visits > MOST_VISITS then
    errors.raise("the state has more than %d entries, which is the limit", MOST_VISITS)
  elseif type(value) == "number" or type(value) == "boolean" then
    search.found[path or "theta"] = value
  elseif type(value) == "table" and not search.seen[value] and depth <= MOST_DEPTH then
    for _, key in ipairs((tables.sorted_keys(value))) do
      local entry, entry_path = rawget(value, key), child_path(path, key)
      if type(entry) == "table" then
        search.seen[value] = true
      end
      if entry_path then
        collect(search, entry, entry_path, depth + 1)
      end
    end
  end
end

---@param state any
---@return table<string, number|boolean>
function leaves.of(state)
  local search = { found = {}, visits = 0, seen = {} }
  collect(search, state, nil, 1)
  return search.found
end

return leaves
