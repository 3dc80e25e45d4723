-- mc.read_csv and its options. The reader needs lpeg, so it is loaded by the first call.

local options = require "ergodic.base.options"
local sources = require "ergodic.files.source"

local csv = {}

local CALL = "mc.read_csv"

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
  return require("ergodic.files.csv.reader").read(sources.read(CALL, path, settings.encoding), settings)
end

return csv
