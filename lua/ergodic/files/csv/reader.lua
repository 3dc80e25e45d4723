-- Delimited text as named columns.

local errors = require "ergodic.base.errors"
local headers = require "ergodic.files.csv.header"
local numbers = require "ergodic.files.csv.numbers"
local sheets = require "ergodic.files.csv.sheet"

local reader = {}

local MOST_COLUMNS = 100000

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
    local label = tostring(cells[rows]):lower():gsub(":$", "")
    labelled = labelled or TOTAL_LABELS[label]
  end
  for _, cells in ipairs(labelled and values or {}) do
    if ends_in_sum(cells) then
      sheet:refuse(rows, "this looks like a row of totals; give { rows = %d } to leave it out or { rows = %d } "
        .. "to read it", rows - 1, rows)
    end
  end
end

---@param source ergodic.Source
---@param settings table mc.read_csv's options
---@return table<string|integer, any[]> columns
---@return (string|integer)[] names
function reader.read(source, settings)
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
    if not index_of[name] then
      errors.raise("%s: %s has no column %s", source.call, source.path, errors.describe(name))
    end
    as_text[index_of[name]] = true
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

return reader
