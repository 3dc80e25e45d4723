-- Draws a figure as text, for a terminal.

local canvas = require "ergodic.plot.canvas"
local format = require "ergodic.base.format"
local frame = require "ergodic.plot.frame"
local screen = require "ergodic.base.screen"

local terminal = {}

local ROWS = { wide = 7, square = 7, large = 18 }
local MOST_NAMED_ROWS = 40
local PANEL_COLUMNS = 38
local NUMBER_COLUMNS = 6

---@alias ergodic.Paint fun(text: string, colour?: integer): string

---@type ergodic.Paint
local function in_colour(characters, colour)
  return colour and characters ~= " " and ("\27[%dm%s\27[0m"):format(colour, characters) or characters
end

---@type ergodic.Paint
local function plainly(characters)
  return characters
end

---@param line string
---@param columns integer
---@return string
local function spaces_for(line, columns)
  return (" "):rep(columns - format.width((line:gsub("\27%[%d+m", ""))))
end

---The x axis and the line of its labels. A label that would touch the one before is left out.
---@param ticks { at: number, text: string }[]
---@param margin integer
---@param columns integer
local function x_axis(ticks, margin, columns)
  local rule, labels = {}, ""
  for column = 1, columns do
    rule[column] = "─"
  end
  for _, tick in ipairs(ticks) do
    local column, width = canvas.part(tick.at, columns) + 1, format.width(tick.text)
    local start = math.min(margin + column - width // 2, margin + 1 + columns - width)
    if start > format.width(labels) then
      rule[column], labels = "┬", labels .. spaces_for(labels, start) .. tick.text
    end
  end
  return (" "):rep(margin) .. "└" .. table.concat(rule), labels
end

---@param framed ergodic.Frame
---@param width integer
---@param rows integer
---@param paint ergodic.Paint
---@return string[]
local function panel_lines(framed, width, rows, paint)
  local labels, margin = {}, math.min(NUMBER_COLUMNS, width // 4)
  for _, tick in ipairs(framed.y.ticks) do
    local row = canvas.part(1 - tick.at, rows)
    labels[row] = labels[row] or frame.text(tick.text, width // 2)
    margin = math.max(margin, math.min(format.width(tick.text), width // 2))
  end
  local sheet = canvas.new(math.max(4, width - margin - 1), rows)
  for _, layer in ipairs(framed.layers) do
    if framed.layers[1].style == "area" then
      sheet:draw_over(layer)
    else
      sheet:draw(layer)
    end
  end
  local heading = framed.title and framed.y.label and ("%s (y: %s)"):format(framed.title, framed.y.label)
  local lines = { frame.text(heading or framed.title or framed.y.label or "", width) }
  for row = 0, rows - 1 do
    local label = labels[row] or ""
    lines[#lines + 1] = spaces_for(label, margin) .. label .. (labels[row] and "┤" or "│") .. sheet:line(row, paint)
  end
  lines[rows + 2], lines[rows + 3] = x_axis(framed.x.ticks, margin, sheet.columns)
  local label = frame.text(framed.x.label or "", sheet.columns) --[[@as string]]
  lines[rows + 4] = (" "):rep(margin + 1 + (sheet.columns - format.width(label)) // 2) .. label
  return lines
end

---The entries of the key, once each.
---@param frames table<integer, ergodic.Frame>
---@param count integer
---@param paint ergodic.Paint
---@return string[]
local function key_entries(frames, count, paint)
  local entries, seen = {}, {}
  for index = 1, count do
    for _, layer in ipairs(frames[index] and frames[index].layers or {}) do
      local symbol = layer.mark or ({ area = "⣿⣿", lines = "⠒⠒", points = "⠐⠂" })[layer.style]
      local entry = layer.label and paint(symbol, layer.colour.ansi) .. " " .. layer.label
        or layer.cells and canvas.SHADES
      if entry and not seen[entry] then
        entries[#entries + 1], seen[entry] = entry, true
      end
    end
  end
  return entries
end

---@param figure ergodic.Figure
---@param settings { width?: integer, height?: integer } in characters; the height is each panel's
---@param coloured boolean
---@return string
function terminal.render(figure, settings, coloured)
  local paint, count = coloured and in_colour or plainly, #figure.panels
  local width = settings.width or math.min(screen.columns(), 120)
  local across = figure.columns or math.max(1, math.min(count, width // PANEL_COLUMNS))
  local panel_width = math.max(12, (width + 1) // across - 2)
  local lines, frames = { frame.text(figure.title) }, {}
  for first = 1, count, across do
    local top = #lines
    for index = first, math.min(first + across - 1, count) do
      local panel = figure.panels[index] or nil
      local names = panel and panel.y and panel.y.names
      local rows = settings.height or names and math.min(#names, MOST_NAMED_ROWS) or ROWS[figure.shape]
      local framed = panel and frame.of(panel, math.max(4, panel_width // 8), math.min(rows, math.max(5, rows // 2)))
      for row, line in ipairs(framed and panel_lines(framed, panel_width, rows, paint) or {}) do
        local left = lines[top + row] or ""
        lines[top + row] = left .. spaces_for(left, (index - first) * (panel_width + 2)) .. line
      end
      frames[index] = framed
    end
  end
  lines[#lines + 1] = table.concat(key_entries(frames, count, paint), "   ")
  for index, line in ipairs(lines) do
    lines[index] = line:match("^.*%S") or ""
  end
  return table.concat(lines, "\n"):match("^\n*(.*[^\n])")
end

return terminal
