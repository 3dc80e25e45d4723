-- Numbers, names and tables as people read them.

local format = {}

local NAMES_LISTED = 3
local LINE_WIDTH = 100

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
---@return string
function format.list(names)
  local shown = {}
  for i = 1, #names <= NAMES_LISTED + 1 and #names or NAMES_LISTED do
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

---Breaks text into lines. Those after the first are indented by two spaces.
---@param text string
---@return string
function format.wrap(text)
  local width = 0
  return (text:gsub("( *)([^ ]+)", function(space, word)
    width = width + #space + #word
    if width > LINE_WIDTH and space ~= "" then
      width = 2 + #word
      return "\n  " .. word
    end
  end))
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

return format
