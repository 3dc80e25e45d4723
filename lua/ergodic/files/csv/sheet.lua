-- The rows below a header, split into columns.

local core = require "ergodic.core"
local grammar = require "ergodic.files.csv.grammar"

---@class ergodic.CsvColumn
---@field values (number|string)[]
---@field mark string the decimal mark that it was read with
---@field proven? boolean whether some cell can only be read with that mark
---@field has_text? boolean whether some cell was not a plain number
---@field unread? integer how many cells are no number in any spelling
---@field first_unread? integer

---@class ergodic.Sheet
---@field source ergodic.Source
---@field body integer the position of the first row
---@field separator string
---@field names (string|integer)[]
---@field comment? boolean
---@field most_rows integer
---@field readings table<string, ergodic.CsvColumn[]> by decimal mark
local Sheet = {}
Sheet.__index = Sheet

---Whether a line is a comment. One that could also be a row is refused.
---@param sheet ergodic.Sheet
---@param position integer
---@param row? ergodic.CsvRow
local function is_comment(sheet, position, row)
  local text, width = sheet.source.text, #sheet.names
  if sheet.comment == false or not text:find("^#", position) then
    return false
  end
  local fits = row and #row.fields >= width and row.extent <= width
  if row and fits and not sheet.comment and not (row.extent == 1 and text:find("^#%s", position)) then
    sheet.source:refuse(position, 'this starts with "#" but has the shape of a row; '
      .. "give { comment = true } to skip such lines or { comment = false } to read them")
  end
  return true
end

---Reads one line by the full grammar.
---@param sheet ergodic.Sheet
---@param position integer
---@return integer after
---@return string[]? fields nil for a comment or an empty row
local function read_line(sheet, position)
  local source, width = sheet.source, #sheet.names
  local row = grammar.row(source.text, position, sheet.separator)
  if is_comment(sheet, position, row) then
    return grammar.next_line(source.text, position)
  elseif not row then
    source:refuse(position, "a quoted field is not closed, or has more text after its closing quote")
  end
  ---@cast row -nil
  if row.extent > width or row.extent > 0 and #row.fields < width then
    source:refuse(position, "the table has %d columns, but this row has %d", width, #row.fields)
  end
  return row.after, row.extent > 0 and row.fields or nil
end

---@param sheet ergodic.Sheet
---@param mark string
---@param most integer
---@return ergodic.CsvColumn[] columns
---@return integer position after the last row that was read
local function split(sheet, mark, most)
  local text, columns = sheet.source.text, {}
  for index = 1, #sheet.names do
    columns[index] = { values = {}, mark = mark }
  end
  local position, rows = sheet.body, 0
  while position <= #text and rows < most do
    if sheet.separator ~= " " then
      position, rows = core.append_plain_rows(text, position, sheet.separator, mark, columns, most)
    end
    local fields
    if position <= #text and rows < most then
      position, fields = read_line(sheet, position)
    end
    if fields then
      rows = rows + 1
      for index, column in ipairs(columns) do
        column.values[rows], column.has_text = fields[index], true
      end
    end
  end
  return columns, position
end

---The columns, with the plain numbers converted.
---@param mark string the decimal mark; "" converts nothing
---@return ergodic.CsvColumn[]
function Sheet:columns(mark)
  self.readings[mark] = self.readings[mark] or split(self, mark, self.most_rows)
  return self.readings[mark]
end

---Raises a message that names the line on which a row ends.
---@param row integer
---@param format string
---@param ... any
function Sheet:refuse(row, format, ...)
  local _, after = split(self, "", row)
  self.source:refuse(after - 1, format, ...)
end

local sheets = {}

---@param fields table those of ergodic.Sheet, but for `readings`
---@return ergodic.Sheet
function sheets.new(fields)
  fields.readings = {}
  return setmetatable(fields, Sheet)
end

return sheets
