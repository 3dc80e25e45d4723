-- Standard output as a screen: its width, and text that fits it.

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

---@param text string
---@return integer
function screen.width(text)
  return utf8.len(text) or #text
end

---Fills lines with pieces, separated by spaces.
---@param pieces string[]
---@param first string what the first line starts with
---@param indent string what the other lines start with
---@param columns integer
---@return string
function screen.fill(pieces, first, indent, columns)
  local lines = { first .. (pieces[1] or "") }
  for index = 2, #pieces do
    local longer = lines[#lines] .. " " .. pieces[index]
    if screen.width(longer) <= columns then
      lines[#lines] = longer
    else
      lines[#lines + 1] = indent .. pieces[index]
    end
  end
  return table.concat(lines, "\n")
end

return screen
