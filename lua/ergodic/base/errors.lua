-- Errors that point at the user's line, however deep inside the library they are found.

local core = require "ergodic.core"

local errors = {}

---How the source of each of the library's modules starts.
errors.library = core.frame(1):match("^(.*)base/errors%.lua$") or core.frame(1)

---@param source string as `core.frame` gives it
---@return boolean
function errors.is_ours(source)
  return source:sub(1, #errors.library) == errors.library
end

---@param source string
---@return boolean
local function is_users(source)
  -- luassert stands between a spec and the tests that it calls as assertions.
  return not errors.is_ours(source) and not source:find("/luassert/assert.lua", 1, true)
end

---The innermost frame that belongs to the user.
---@return integer level as `error` counts it in the calling function; 0 if there is no such frame
---@return string position "file:line", or "?"
function errors.user_frame()
  for level = 2, math.maxinteger do
    local source, file, line = core.frame(level)
    if not source then
      break
    end
    if line > 0 and is_users(source) then
      return level - 1, file .. ":" .. line
    end
  end
  return 0, "?"
end

---Raises a formatted message at the user's line.
---@param format string
---@param ... any
function errors.raise(format, ...)
  error(format:format(...), (errors.user_frame()))
end

---A value as a message shows it. Runs none of the value's metamethods.
---@param value any
---@return string
function errors.describe(value)
  local kind = type(value)
  if kind == "string" then
    return ("%q"):format(#value > 40 and value:sub(1, 40) .. "..." or value)
  elseif kind == "number" and value ~= value then
    return "NaN"
  elseif kind == "number" or kind == "boolean" or kind == "nil" then
    return tostring(value)
  end
  return "a " .. kind
end

return errors
