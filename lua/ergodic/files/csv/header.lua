-- Finds a file's separator and header from its first rows.

local errors = require "ergodic.base.errors"
local grammar = require "ergodic.files.csv.grammar"
local numbers = require "ergodic.files.csv.numbers"

local headers = {}

local SAMPLE_ROWS = 25

-- On a tie the earlier wins: commas also occur inside numbers and names.
local SEPARATORS = { "\t", ";", "|", "," }

---The first rows, leaving out comments, empty rows and rows with broken quotes.
---@return ergodic.CsvRow[]
local function first_rows(text, position, separator, comment)
  local rows, broken = {}, 0
  while position <= #text and #rows + broken < SAMPLE_ROWS do
    local after = grammar.next_line(text, position)
    if comment == false or not text:find('^"?#', position) then
      local row = grammar.row(text, position, separator)
      if not row then
        broken = broken + 1
      elseif row.extent > 0 then
        rows[#rows + 1], after = row, row.after
      end
    end
    position = after
  end
  return rows
end

---The commonest size among rows, the larger on a tie, and how many rows have it.
---@param rows ergodic.CsvRow[]
---@param size_of fun(row: ergodic.CsvRow): integer
local function commonest(rows, size_of)
  local counts, best = { [0] = 0 }, 0
  for _, row in ipairs(rows) do
    local size = size_of(row)
    counts[size] = (counts[size] or 0) + 1
    if counts[size] > counts[best] or counts[size] == counts[best] and size > best then
      best = size
    end
  end
  return best, counts[best]
end

---The separator that splits the most rows into the same number of fields.
---@return string separator
---@return ergodic.CsvRow[] rows
local function find_separator(text, position, comment)
  local best, best_rows, most = ",", nil, 0
  for _, separator in ipairs(SEPARATORS) do
    if text:find(separator, position, true) then
      local rows = first_rows(text, position, separator, comment)
      local width, count = commonest(rows, function(row) return #row.fields end)
      if width > 1 and count > most then
        best, best_rows, most = separator, rows, count
      end
    end
  end
  return best, best_rows or first_rows(text, position, best, comment)
end

---Refuses a header with a number in it, which may be a row of data.
---@param source ergodic.Source
---@param header ergodic.CsvRow
---@param above? ergodic.CsvRow
local function check_header(source, header, above)
  for _, field in ipairs(header.fields) do
    if numbers.resembles(field) and above then
      source:refuse(header.start, "this row has %d fields, but line %d above it has %d; mend the file, "
        .. "or give the options separator and header", header.extent, source:line_at(above.start), above.extent)
    elseif numbers.resembles(field) then
      source:refuse(header.start, "%s is a number, so this may be data and not the header; "
        .. "give the header's line, as in { header = 1 }, or { header = false } for none", errors.describe(field))
    end
  end
end

---The first row that is as wide as the table. Narrower ones above it are titles.
---@param source ergodic.Source
---@param rows ergodic.CsvRow[]
---@return ergodic.CsvRow
local function find_header(source, rows)
  local extent = commonest(rows, function(row) return row.extent end)
  local index = 1
  while rows[index].extent < extent do
    index = index + 1
  end
  check_header(source, rows[index], rows[index - 1])
  return rows[index]
end

---Where to start looking, and the separator if a spreadsheet declared it there.
---@param source ergodic.Source
---@param header? integer|false
---@return integer position
---@return string? separator
local function find_start(source, header)
  local declared, position = source.text:match('^"?sep=([^"\n])"?\n()')
  if not header then
    return position or 1, declared
  end
  position = 1
  for _ = 2, math.min(header, #source.text + 1) do
    position = grammar.next_line(source.text, position)
  end
  return source.text:match("^# +()", position) or position, declared
end

---@param source ergodic.Source
---@param settings table mc.read_csv's options
---@return string separator
---@return (string|integer)[] names
---@return integer body the position of the first row of data
---@return integer? header the position of the header
function headers.find(source, settings)
  local position, declared = find_start(source, settings.header)
  local separator = settings.separator or declared
  local rows
  if separator then
    rows = first_rows(source.text, position, separator, settings.comment)
  else
    separator, rows = find_separator(source.text, position, settings.comment)
  end
  local header = settings.header and grammar.row(source.text, position, separator)
  if not (header and header.extent > 0) and (settings.header or #rows == 0) then
    source:refuse(position, "found no header; the text is empty here, or a quote is not closed")
  end
  local names = {}
  if settings.header == false then
    for index = 1, #rows[1].fields do
      names[index] = index
    end
    return separator, names, position
  end
  header = header or find_header(source, rows)
  return separator, table.move(header.fields, 1, header.extent, 1, names), header.after, header.start
end

return headers
