-- mc.read_csv: delimited text as named columns.

local errors = require "ergodic.base.errors"
local headers = require "ergodic.files.csv.header"
local numbers = require "ergodic.files.csv.numbers"
local options = require "ergodic.base.options"
local sheets = require "ergodic.files.csv.sheet"
local sources = require "ergodic.files.source"

local csv = {}

local CALL = "mc.read_csv"
local MOST_COLUMNS = 100000

local rules = {
  separator = options.rule("one punctuation mark, a tab or a space", function(value)
    return type(value) == "string" and value:find("^[%p\t ]$") ~= nil and value ~= '"'
  end),
  decimal = options.one_of({ ".", "," }),
  header = options.rule("a line number or false", function(value)
    return value == false or math.type(value) == "integer" and value >= 1
  end),
  rows = options.whole(0, math.maxinteger),
  comment = options.typed("boolean"),
  text = options.typed("table", {}),
  encoding = options.typed("string"),
}

---Each name's column. Columns with neither a name nor a value are left out.
---@param sheet ergodic.Sheet
---@param header integer the header's position
---@return table<string|integer, integer>
local function index_names(sheet, header)
  local source, index_of = sheet.source, {}
  for index, name in ipairs(sheet.names) do
    if index_of[name] and name ~= "" then
      source:refuse(header, "columns %d and %d are both named %s", index_of[name], index, errors.describe(name))
    elseif name ~= "" then
      index_of[name] = index
    elseif table.concat(sheet:columns("")[index].values) ~= "" then
      if index > 1 then -- R and pandas leave the row labels' column unnamed
        source:refuse(header, "column %d has values but no name; name it, or give the header's line as header", index)
      end
      index_of[name] = index
    end
  end
  return index_of
end

local TOTAL_LABELS = { total = true, totals = true, sum = true, ["grand total"] = true }

---Whether the last of some cells is the sum of the others, allowing for rounding.
---@param cells (number|string)[]
local function ends_in_sum(cells)
  if type(cells[#cells]) ~= "number" then
    return false
  end
  local sum = 0.0
  for row = 1, #cells - 1 do
    sum = sum + (cells[row] == cells[row] and cells[row] or 0)
  end
  return math.abs(sum - cells[#cells]) <= 0.01 * math.abs(sum)
end

---Refuses a spreadsheet's row of totals, which would pass for an observation.
---@param sheet ergodic.Sheet
---@param values (number|string)[][]
local function check_last_row(sheet, values)
  local rows, labelled = #values[1], false
  for _, cells in ipairs(values) do
    labelled = labelled or TOTAL_LABELS[type(cells[rows]) == "string" and tostring(cells[rows]):lower():gsub(":$", "")]
  end
  for _, cells in ipairs(labelled and values or {}) do
    if ends_in_sum(cells) then
      sheet:refuse(rows, "this looks like a row of totals; give { rows = %d } to leave it out or { rows = %d } "
        .. "to read it", rows - 1, rows)
    end
  end
end

---Reads a table of delimited text, as spreadsheets and people save it.
---
---Returns the columns by header name, and the names in order. A column of numbers holds integers where the file
---has whole numbers up to 2^31, and NaN where a value is missing; any other column holds strings. Titles and comments
---above the header and empty rows are skipped. Whatever is ambiguous raises an error with the line and the cause.
---
---Options:
---- `separator`: found among comma, semicolon, tab and `|` by default; `" "` means any run of blanks.
---- `decimal`: `"."` or `","`; found from the numbers by default.
---- `header`: the header's line, or `false` for none, which numbers the columns; found by default.
---- `rows`: how many rows to read, to leave out totals or notes below the table; all by default.
---- `comment`: `true` skips every line that starts with `#`, `false` none; by default, those that cannot be rows.
---- `text`: the names of columns to keep as strings.
---- `encoding`: such as `"windows-1252"`; by default UTF-8, or UTF-16 with a byte-order mark.
---
---```lua
---local columns, names = mc.read_csv("examples/nc1pi0/observed.csv")
---print(names[3], columns.count[1])
---```
---@param path string
---@param opts? table
---@return table<string|integer, any[]> columns
---@return (string|integer)[] names
function csv.read_csv(path, opts)
  local settings = options.check(CALL, opts, rules)
  local source = sources.read(CALL, path, settings.encoding)
  local separator, all_names, body, header = headers.find(source, settings)
  if #all_names > MOST_COLUMNS then
    source:refuse(header or body, "%d columns are more than the limit of %d", #all_names, MOST_COLUMNS)
  end
  local sheet = sheets.new{
    source = source, body = body, separator = separator, names = all_names,
    comment = settings.comment, most_rows = settings.rows or math.maxinteger,
  }
  local index_of = index_names(sheet, header or body)
  local as_text = {}
  for _, name in next, settings.text do
    as_text[index_of[name] or errors.raise("%s: %s has no column %s", CALL, path, errors.describe(name))] = true
  end
  local values = numbers.convert(sheet, settings.decimal, as_text)
  if not settings.rows then
    check_last_row(sheet, values)
  end
  local columns, names = {}, {}
  for index, name in ipairs(all_names) do
    if index_of[name] == index then
      columns[name] = values[index]
      names[#names + 1] = name
    end
  end
  return columns, names
end

return csv
