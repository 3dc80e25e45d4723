-- The syntax of delimited text: RFC 4180, with any separator and with blanks around fields.

local lpeg = require("ergodic.base.needs").module("mc.read_csv", "lpeg")

local C, Cp, Cs, Ct, P, S = lpeg.C, lpeg.Cp, lpeg.Cs, lpeg.Ct, lpeg.P, lpeg.S

local grammar = {}

---Captures a row's fields in a table, then the position of the next row.
---@param character string a space stands for any run of blanks
local function row_pattern(character)
  local blank = S" \t" - character
  local letter = 1 - S" \t\n" - character
  local separator, inner_blank = P(character), blank
  if character == " " then
    blank, inner_blank = S" \t", P(false)
    separator = blank^1 * -P"\n"
  end
  local quoted = '"' * Cs(((1 - P'"')^1 + P'""' / '"')^0) * '"'
  local bare = -P'"' * C(letter^0 * (inner_blank^1 * letter^1)^0)
  local field = blank^0 * (quoted + bare) * inner_blank^0
  return Ct(field * (separator * field)^0) * blank^0 * "\n" * Cp()
end

local patterns = {}

---@class ergodic.CsvRow
---@field fields string[]
---@field extent integer the number of fields up to the last that is not empty
---@field start integer
---@field after integer

---The row at a position; nil if its quotes are broken.
---@param text string
---@param position integer
---@param separator string
---@return ergodic.CsvRow?
function grammar.row(text, position, separator)
  patterns[separator] = patterns[separator] or row_pattern(separator)
  local fields, after = patterns[separator]:match(text, position)
  if not fields then
    return nil
  end
  local extent = #fields
  while fields[extent] == "" do
    extent = extent - 1
  end
  return { fields = fields, extent = extent, start = position, after = after }
end

---@param text string
---@param position integer
---@return integer
function grammar.next_line(text, position)
  return (text:find("\n", position, true) or #text) + 1
end

return grammar
