-- Numbers, names and tables as people read them.

local tables = require "ergodic.base.tables"

local format = {}

local NAMES_LISTED = 3
local LINE_WIDTH = 100
-- With its heading and its verdict, a fit of any size stays on one screen.
local MOST_ROWS, WORST_ROWS = 16, 10

---@param x number
---@return integer
local function exponent(x)
  return math.floor(math.log(math.abs(x), 10))
end

---A number in any units, to the third digit of `scale`; without a scale, to six digits of its own.
---@param x? number
---@param scale? number
---@return string
function format.number(x, scale)
  if not x or x ~= x then
    return "-"
  elseif x == 0 or math.abs(x) == math.huge or not (scale and scale > 0 and scale < math.huge) then
    return ("%.6g"):format(x)
  end
  local last_place, size = exponent(scale) - 2, exponent(math.max(math.abs(x), scale))
  if size >= -3 and (size < 7 or last_place <= 0 and size < 16) then
    return ("%." .. math.max(0, math.min(-last_place, 16 - size)) .. "f"):format(x)
  end
  return ("%." .. math.max(1, math.min(exponent(x) - last_place, 16)) .. "e"):format(x)
end

---An effective sample size is rounded down, so that it reads the same wherever it is compared with a limit.
---@param size number
---@return string
function format.ess(size)
  return ("%.0f"):format(size // 1)
end

---@param bytes string
---@return string
local function escape(bytes)
  return (bytes:gsub(".", function(byte) return ("\\x%02X"):format(byte:byte()) end))
end

---A name that cannot move a terminal's cursor or break a line.
---@param name string
---@return string
function format.name(name)
  local unsafe_high = utf8.len(name) and "\xC2[\x80-\x9F]" or "[\x80-\xFF]"
  return (name:gsub("[\0-\31\127]", escape):gsub(unsafe_high, escape))
end

---The first few of some names, and how many more there are.
---@param names string[]
---@param most? integer
---@return string
function format.list(names, most)
  most = most or NAMES_LISTED
  local shown = {}
  for i = 1, #names <= most + 1 and #names or most do
    shown[i] = format.name(names[i])
  end
  return table.concat(shown, ", ") .. (#names > #shown and (" and %d more"):format(#names - #shown) or "")
end

---@param count integer
---@param noun string
---@return string
function format.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---@param text string
---@return integer
function format.width(text)
  return utf8.len(text) or #text
end

---Fills lines with pieces, separated by spaces.
---@param pieces string[]
---@param first string what the first line starts with
---@param indent string what the other lines start with
---@param columns integer
---@return string
function format.fill(pieces, first, indent, columns)
  local lines = { first .. (pieces[1] or "") }
  for index = 2, #pieces do
    local longer = lines[#lines] .. " " .. pieces[index]
    if format.width(longer) <= columns then
      lines[#lines] = longer
    else
      lines[#lines + 1] = indent .. pieces[index]
    end
  end
  return table.concat(lines, "\n")
end

---The same with the words of a text. By default, lines after the first are indented.
---@param text string
---@param first? string
---@param indent? string
---@param columns? integer
---@return string
function format.wrap(text, first, indent, columns)
  local words = {}
  for word in text:gmatch("[^ \t\n]+") do
    words[#words + 1] = word
  end
  return format.fill(words, first or "", indent or "  ", math.min(columns or LINE_WIDTH, LINE_WIDTH))
end

---Rows of text in columns, the first aligned left and the others right.
---@param rows string[][]
---@return string
function format.columns(rows)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do
      widths[i] = math.max(widths[i] or 0, utf8.len(cell))
    end
  end
  for number, row in ipairs(rows) do
    local cells = {}
    for i, cell in ipairs(row) do
      local padding = (" "):rep(widths[i] - utf8.len(cell))
      cells[i] = i == 1 and cell .. padding or padding .. cell
    end
    lines[number] = table.concat(cells, "  ")
  end
  return table.concat(lines, "\n")
end

---The table of all the names if they are few, and otherwise of the first few in `order()`.
---@param names string[]
---@param order fun(): string[]
---@param tabulate fun(names: string[]): string
---@param remark string takes the number shown and the number in all
---@return string
function format.abridged(names, order, tabulate, remark)
  if #names <= MOST_ROWS then
    return tabulate(names)
  end
  return tabulate(tables.slice(order(), 1, WORST_ROWS)) .. "\n" .. remark:format(WORST_ROWS, #names)
end

---A metatable for a result that prints as a line of these fields, without those that are nil.
---@param fields string[] their values are numbers or names
---@return any metatable
function format.record(fields)
  local function show(record)
    local parts = {}
    for _, field in ipairs(fields) do
      local value = record[field]
      local text = type(value) == "string" and format.name(value) or value and format.number(value)
      parts[#parts + 1] = text and ("%s = %s"):format(field, text)
    end
    return parts[1] and "{ " .. table.concat(parts, ", ") .. " }" or "{}"
  end
  return { __tostring = show }
end

return format
