-- Turns cells into numbers, as people and spreadsheets spell them.

local errors = require "ergodic.base.errors"
local lpeg = require("ergodic.base.needs").module("mc.read_csv", "lpeg")

local Cs, P, R, S = lpeg.Cs, lpeg.P, lpeg.R, lpeg.S

local numbers = {}

local OTHER_MARK = { ["."] = ",", [","] = "." }
local NAN = math.abs(0 / 0)
local WORDS = {
  [""] = NAN, na = NAN, ["n/a"] = NAN, ["#n/a"] = NAN, null = NAN, nan = NAN, ["-nan"] = NAN,
  inf = math.huge, ["+inf"] = math.huge, ["-inf"] = -math.huge,
  infinity = math.huge, ["+infinity"] = math.huge, ["-infinity"] = -math.huge,
}

local digit = R"09"
local space = P" " + "\u{A0}" + "\u{202F}" + "\u{2009}"
local sign = S"+-" + P"\u{2212}" / "-"

---Rewrites a number with this decimal mark, and perhaps groups of thousands, as Lua spells it.
local function spelling(mark)
  local function grouped(by)
    return R"19" * digit^-2 * (by / "" * digit * digit * digit)^1 * -digit
  end
  local whole = grouped(P(OTHER_MARK[mark])) + grouped(space) + grouped(P"'" + "\u{2019}") + digit^1
  local point = P(mark) / "."
  local mantissa = whole * (point * digit^0)^-1 + point * digit^1
  return space^0 * Cs(sign^-1 * mantissa * (S"eE" * sign^-1 * digit^1)^-1) * space^0 * -1
end

local SPELLINGS = { ["."] = spelling("."), [","] = spelling(",") }

local decoration = space + sign + S"$%()'<>" + "€" + "£" + "¥"
local decorated = decoration^0 * (digit^1 * (S".," * digit^1)^-2 * decoration^0)^1 * -1
local date = digit^1 * S".-" * digit^1 * S".-" * digit^1 + digit^1 * "-" * digit
local RESEMBLES = SPELLINGS["."] + SPELLINGS[","] + (decorated - date)

---Whether a cell is a number, or was meant as one: 12%, $5, (3), 1 2 3.
---@param cell string
---@return boolean
function numbers.resembles(cell)
  return RESEMBLES:match(cell) ~= nil
end

---@param cell string
---@param mark string
---@return number?
local function value_of(cell, mark)
  local spelt = SPELLINGS[mark]:match(cell)
  local value = spelt and tonumber(spelt)
  if value and math.abs(value) > 1 << 31 and value + 0.0 == value then
    return value + 0.0 -- products of large integers wrap around
  end
  return value or WORDS[cell:lower()]
end

---Reads one column with a decimal mark, leaving other cells as text.
---@param sheet ergodic.Sheet
---@param index integer
---@param mark string
---@return ergodic.CsvColumn
local function read_with(sheet, index, mark)
  local column = sheet:columns(mark)[index]
  if column.unread then
    return column
  end
  column.unread = 0
  local values, known = column.values, {}
  for row = 1, column.has_text and #values or 0 do
    local cell = values[row]
    if type(cell) == "string" then
      if known[cell] == nil then
        known[cell] = value_of(cell, mark) or false
        column.proven = column.proven or known[cell] and not value_of(cell, OTHER_MARK[mark])
      end
      if known[cell] then
        values[row] = known[cell]
      else
        column.unread, column.first_unread = column.unread + 1, column.first_unread or row
      end
    end
  end
  return column
end

---Whether at least half of a column's cells, apart from the missing ones, are meant as numbers.
---@param values (number|string)[]
---@return boolean numeric
---@return boolean converted whether some cell is a number already
local function survey(values)
  local votes, balance, converted = {}, 0, false
  for row = 1, #values do
    local cell = values[row]
    local vote = votes[cell]
    if not vote and type(cell) == "string" then
      vote = WORDS[cell:lower()] and 0 or numbers.resembles(cell) and 1 or -1
      votes[cell] = vote
    elseif not vote then
      vote, converted = 1, true
    end
    balance = balance + vote
  end
  return balance >= 0, converted
end

---Reads a column of numbers with whichever decimal mark suits it.
---@param sheet ergodic.Sheet
---@param index integer
---@param mark string the one to try first
---@param is_given boolean
---@return ergodic.CsvColumn
local function read_numbers(sheet, index, mark, is_given)
  local column = read_with(sheet, index, mark)
  if column.unread > 0 and not is_given then
    local other = read_with(sheet, index, OTHER_MARK[mark])
    column = other.unread < column.unread and other or column
  end
  if column.unread > 0 then
    local name = errors.describe(sheet.names[index])
    -- A title as wide as the table passes for its header, and the real header for its first row.
    local if_header = column.first_unread == 1 and "; if this line is the header, give its number as `header`" or ""
    sheet:refuse(column.first_unread, "column %s holds numbers, but %s is not a plain number with the decimal "
      .. 'mark "%s"; mend it, or keep the column as text with { text = { %s } }%s',
      name, errors.describe(column.values[column.first_unread]), column.mark, name, if_header)
  end
  return column
end

---Refuses a cell such as 1,234, which is a thousand times larger with the other decimal mark.
---@param sheet ergodic.Sheet
---@param index integer
---@param doubted string a pattern for the marks that need proof
local function refuse_doubt(sheet, index, doubted)
  for row, cell in ipairs(sheet:columns("")[index].values) do
    if tostring(cell):find(doubted) then
      sheet:refuse(row, "%s in column %s may hold a decimal mark or a thousands separator; "
        .. 'give { decimal = "." } or { decimal = "," }', errors.describe(cell), errors.describe(sheet.names[index]))
    end
  end
end

---Reads the columns that proved no decimal mark as the rest of the file says, or refuses them.
---@param sheet ergodic.Sheet
---@param columns table<integer, ergodic.CsvColumn>
local function settle_marks(sheet, columns)
  local proven = {}
  for _, column in pairs(columns) do
    proven[column.mark] = proven[column.mark] or column.proven
  end
  local agreed -- the one mark that some column proves
  if not (proven["."] and proven[","]) then
    agreed = proven["."] and "." or proven[","] and ","
  end
  local point_is_usual = sheet.separator ~= ";" and not proven[","]
  for index = 1, #sheet.names do
    local column = columns[index]
    if column and not column.proven and not agreed and (column.has_text or not point_is_usual) then
      refuse_doubt(sheet, index, point_is_usual and "," or "[.,]")
    elseif column and not column.proven and agreed and column.mark ~= agreed then
      if sheet.separator == "," then -- a quoted "1,5" may be a list, so it proves nothing about 1.234
        refuse_doubt(sheet, index, "%.")
      end
      columns[index] = read_with(sheet, index, agreed)
    end
  end
end

---Each column's values: numbers if it is meant to hold them, and otherwise strings.
---@param sheet ergodic.Sheet
---@param decimal? string
---@param as_text table<integer, boolean> the columns to leave as strings
---@return (number|string)[][]
function numbers.convert(sheet, decimal, as_text)
  local mark = decimal or sheet.separator == ";" and "," or "."
  local values, numeric = {}, {}
  for index, column in ipairs(sheet:columns(mark)) do
    local is_numeric, converted = true, true
    if column.has_text then
      is_numeric, converted = survey(column.values)
    end
    if is_numeric and not as_text[index] then
      numeric[index] = read_numbers(sheet, index, mark, decimal ~= nil)
    else
      values[index] = (converted and sheet:columns("")[index] or column).values
    end
  end
  if not decimal then
    settle_marks(sheet, numeric)
  end
  for index, column in pairs(numeric) do
    values[index] = column.values
  end
  return values
end

return numbers
