-- Completes global names, fields and methods.

local complete = {}

local MOST_ANCESTORS = 8

---Adds the methods that a value makes up on demand, by trying each one in the manual.
---@param members table<string, any>
---@param value any
local function add_documented(members, value)
  for _, entry in ipairs(require("ergodic.help.manual").entries()) do
    local method = entry.name:match(":(.*)")
    if method then
      members[method] = members[method] or value[method]
    end
  end
end

---The string keys of a value and of the tables that it inherits from.
---@param value any
---@return table<string, any>
local function members_of(value)
  local members = {}
  for _ = 1, MOST_ANCESTORS do
    if type(value) == "table" then
      for key, member in pairs(value) do
        if type(key) == "string" and key:find("^%a[%w_]*$") and members[key] == nil then
          members[key] = member
        end
      end
    end
    local metatable = debug.getmetatable(value)
    if metatable and type(metatable.__index) == "function" then
      add_documented(members, value)
    end
    value = metatable and type(metatable.__index) == "table" and metatable.__index or nil
  end
  return members
end

---@param word string
---@param scope table
---@return string[]
local function find(word, scope)
  local before, path, start = word:match("^(.-)([%w_.:]-)([%w_]*)$")
  local value = scope ---@type any
  for name in path:gmatch("[%w_]+") do
    value = value[name]
  end
  local matches = {}
  for name, member in pairs(members_of(value)) do
    if name:sub(1, #start) == start and (path:sub(-1) ~= ":" or type(member) == "function") then
      matches[#matches + 1] = before .. path .. name
    end
  end
  table.sort(matches)
  return matches
end

---The ways to finish a word such as `mc.no` or `2*fit:su`. It never raises, since readline calls it.
---@param word string
---@param scope table
---@return string[]
function complete.matches(word, scope)
  local ok, matches = pcall(find, word, scope)
  return ok and matches or {}
end

return complete
