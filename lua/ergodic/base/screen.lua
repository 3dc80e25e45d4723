-- Standard output as a screen.

local core = require "ergodic.core"

local screen = {}

local STDOUT = 1

---@return boolean
function screen.is_terminal()
  return core.terminal_columns(STDOUT) ~= nil
end

---@return integer
function screen.columns()
  local columns = core.terminal_columns(STDOUT) or 0
  return columns > 0 and columns or 80
end

return screen
