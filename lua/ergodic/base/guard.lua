-- Runs a model's closures under seeded streams, and makes the errors that come out of them readable.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"

local guard = {}

local MOST_FRAMES = 200

local own_source = core.frame(1)

---Whether a user's function lies between the error and the innermost guard.
---@return boolean
local function raised_in_closure()
  local user_level = errors.user_frame()
  for level = 3, user_level do
    if core.frame(level) == own_source then
      return false
    end
  end
  return user_level > 0
end

---Where the library's frames are, as messages show it.
---@return table<string, true> positions such as "ergodic/chain.lua:12:"
local function library_positions()
  local positions = {}
  for level = 1, MOST_FRAMES do
    local source, file, line = core.frame(level)
    if not source then
      break
    elseif errors.is_ours(source) then
      positions[file .. ":" .. line .. ":"] = true
    end
  end
  return positions
end

---@param problem any
---@return any
local function explain(problem)
  if type(problem) ~= "string" or problem:find("\nstack traceback:", 1, true) then
    return problem
  end
  local ours = library_positions()
  local _, position = errors.user_frame()
  problem = problem:gsub("^(.-:%d+:) ", function(place) return ours[place] and "" end)
  if problem:find("attempt to yield", 1, true) then
    problem = position .. ": a model's functions may not yield; yield between calls to chain:advance instead"
  end
  if not raised_in_closure() then
    return problem:sub(1, #position) == position and problem or position .. ": " .. problem
  end
  return problem .. core.traceback("", 2):gsub("\n\t([^\n]-:%d*:?) [^\n]*", function(place)
    return (ours[place] or place == "[C]:") and ""
  end)
end

---@param ok boolean
---@param ... any
---@return any ...
local function pass_on(ok, ...)
  if not ok then
    error(..., 0)
  end
  return ...
end

---Returns what `f(...)` does. A closure's error gains a traceback, and any other the user's line.
---@param streams userdata
---@param f function
---@param ... any
---@return any ...
function guard.call(streams, f, ...)
  return pass_on(core.with_streams(streams, xpcall, f, explain, ...))
end

---The same, drawing from the current streams.
---@param f function
---@param ... any
---@return any ...
function guard.call_here(f, ...)
  return pass_on(core.with_current_streams(xpcall, f, explain, ...))
end

---Returns what `f(...)` does, or nil if it fails. `f` must be repeatable: an error that does not come
---again was no fault of its own, but Ctrl-C or a host's hook, and is passed on. So is a lack of memory.
---@param f function
---@param ... any
---@return any
function guard.attempt(f, ...)
  local ok, result = pcall(f, ...)
  if ok then
    return result
  elseif result == "not enough memory" then
    error(result, 0)
  end
  local ok_again, again = pcall(f, ...)
  if ok_again then
    error(result, 0)
  elseif type(result) == "string" and again ~= result then
    error(result .. "\nand then: " .. tostring(again), 0)
  end
  return nil
end

---A value for a to-be-closed variable, which calls `f` however the block ends.
---@param f function
---@return table
function guard.finally(f)
  return setmetatable({}, { __close = f })
end

return guard
