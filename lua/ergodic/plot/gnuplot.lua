-- Draws a figure as PNG, SVG or PDF, with gnuplot. The picture comes back through a pipe, so the
-- user's path reaches neither gnuplot nor the shell.

local disk = require "ergodic.base.disk"
local errors = require "ergodic.base.errors"
local format = require "ergodic.base.format"
local frame = require "ergodic.plot.frame"
local guard = require "ergodic.base.guard"
local needs = require "ergodic.base.needs"

local gnuplot = {}

local PIXELS = { wide = { 460, 250 }, square = { 290, 250 }, large = { 680, 460 } }
local TICKS = { wide = 6, square = 4, large = 9 }
local PIXELS_PER_NAME = 13
local MOST_PIXELS_FOR_NAMES = 2000
local NOT_FOUND = 127

-- Whole numbers have no decimal mark for a locale to change.
local UNIT = 100000

---By extension; each is a format for a width and a height in pixels.
gnuplot.terminals = {
  png = "pngcairo size %d,%d font 'sans,10'",
  svg = "svg size %d,%d font 'sans-serif,12' background 'white'",
  pdf = "pdfcairo size %d/96.,%d/96. font 'sans,10'",
}

---A string with all punctuation as octal escapes, which gnuplot reads after it has looked for
---backticks, macros and quotes. An escape that starts with 0 has four digits.
---@param text? string
---@return string
local function quote(text)
  -- gnuplot copies these two into SVG unescaped, so a zero-width space breaks them up.
  text = (text or ""):gsub("&#", "&\u{200B}#"):gsub("]]>", "]]\u{200B}>")
  return '"' .. text:gsub("[%p%c]", function(byte) return ("\\%04o"):format(byte:byte()) end) .. '"'
end

---@param position number
---@return integer
local function units(position)
  return math.floor(position * UNIT + 0.5)
end

---@param key "x"|"y"
---@param axis ergodic.Axis
---@return string
local function axis_commands(key, axis)
  local ticks, every = {}, math.ceil(#axis.ticks * PIXELS_PER_NAME / MOST_PIXELS_FOR_NAMES)
  local characters = 0
  for index = 1, #axis.ticks, math.max(1, every) do
    local tick = axis.ticks[index]
    ticks[#ticks + 1] = ("%s %d"):format(quote((tick.text:gsub("%%", "%%%%"))), units(tick.at)) -- it is a format
    characters = characters + format.width(tick.text) + 2
  end
  local turn = key == "x" and axis.is_named and characters > 60 and "rotate by 90 right" or "norotate"
  local label = ("set %slabel %s\n"):format(key, quote(axis.label))
  if #ticks == 0 then
    return label .. ("unset %stics"):format(key)
  end
  return label .. ("set %stics out nomirror scale 0.5 %s (%s)"):format(key, turn, table.concat(ticks, ", "))
end

---@param layer ergodic.Layer
---@return string
local function style_of(layer)
  local rgb = layer.colour.rgb
  if layer.style == "area" then
    return ("filledcurves closed lc rgb '#%s' fs transparent solid 0.35 border"):format(rgb)
  elseif layer.style == "lines" then
    local is_busy = #layer.x > 300
    return ("lines lw %s lc rgb '#%s%s'"):format(is_busy and "1" or "1.6", is_busy and "40" or "00", rgb)
  elseif layer.mark then
    return ("points pt %d ps 0.7 lw 1.5 lc rgb '#%s'"):format(layer.mark == "x" and 2 or 7, rgb)
  end
  return ("points pt 7 ps 0.3 lc rgb '#90%s'"):format(rgb)
end

---@param layer ergodic.Layer
---@param label? string
---@param data string[] gains the layer's lines
---@return string clause
local function add_layer(layer, label, data)
  if layer.cells then
    local count = #layer.cells
    for row, values in ipairs(layer.cells) do
      for column, value in ipairs(values) do
        data[#data + 1] = ("%d %d %d"):format(column, row, value == value and units(value) or 0)
      end
    end
    data[#data + 1] = "e"
    return ("'-' using (($1-.5)*%d/%d):(%d-($2-.5)*%d/%d):(%d/2./%d):(%d/2./%d):($3/%d) with boxxyerror "
      .. "fs solid noborder lc palette notitle"):format(UNIT, count, UNIT, UNIT, count, UNIT, count, UNIT, count, UNIT)
  end
  local before = #data
  frame.each_point(layer, function(x, y, joined)
    data[#data + 1] = ("%s%d %d"):format(joined and "" or "\n", units(x), units(y))
  end)
  data[#data + 1] = #data > before and "e" or "-9999 -9999\ne" -- gnuplot refuses a layer with no points
  return ("'-' with %s title %s"):format(style_of(layer), quote(label))
end

---@param framed ergodic.Frame
---@param in_key table<string, boolean> the labels that earlier panels have shown
---@return string
local function panel_commands(framed, in_key)
  local clauses, data = {}, {}
  for index, layer in ipairs(framed.layers) do
    clauses[index] = add_layer(layer, not in_key[layer.label] and layer.label or nil, data)
    in_key[layer.label or ""] = true
  end
  return table.concat({
    "set title " .. quote(framed.title),
    axis_commands("x", framed.x),
    axis_commands("y", framed.y),
    "plot " .. table.concat(clauses, ", "),
    table.concat(data, "\n"),
  }, "\n")
end

---@param figure ergodic.Figure
---@param across integer
---@param down integer
---@return integer width
---@return integer height
local function natural_size(figure, across, down)
  local width, height = table.unpack(PIXELS[figure.shape])
  local function for_names(axis, least)
    local count = axis and axis.names and #axis.names or 0
    return math.max(least, math.min(count * PIXELS_PER_NAME, MOST_PIXELS_FOR_NAMES) + (count > 0 and 200 or 0))
  end
  local first = figure.panels[1] --[[@as ergodic.Panel]]
  return for_names(first.x, width * across), for_names(first.y, height * down)
end

---Several panels get the same margins, so that they line up, and share one key at the foot.
---@param frames (ergodic.Frame|false)[]
---@param across integer
---@param down integer
---@param title? string
---@return string
local function layout_commands(frames, across, down, title)
  local layout = ("set multiplot layout %d,%d title %s"):format(down, across, quote(title))
  if #frames == 1 then
    return "set key below horizontal height 0.5 samplen 1.5\n" .. layout
  end
  local widest = 0
  for _, framed in ipairs(frames) do
    for _, tick in ipairs(framed and framed.y.ticks or {}) do
      widest = math.max(widest, format.width(tick.text) + (framed and framed.y.label and 3 or 0))
    end
  end
  return "set key at screen 0.5, character 0.2 center bottom horizontal maxrows 1 samplen 1.5\n" .. layout
    .. (" margins char %d, char 3, char 5, char %d spacing char %d, char 5")
      :format(widest + 3, title and 4 or 2, widest + 4)
end

---@param figure ergodic.Figure
---@param kind string
---@param settings { width?: integer, height?: integer }
---@return string
local function script_for(figure, kind, settings)
  local count = #figure.panels
  local across = figure.columns or math.ceil(math.sqrt(count / 2.5))
  local down = math.ceil(count / across)
  local width, height = natural_size(figure, across, down)
  local script = {
    "set encoding utf8",
    "set terminal " .. gnuplot.terminals[kind]:format(settings.width or width, settings.height or height),
    "set termoption noenhanced",
    ("set xrange [0:%d]; set yrange [0:%d]; set border 3 lc rgb '#444444'"):format(UNIT, UNIT),
    "set title offset 0,-0.6; set xlabel offset 0,0.5",
    "set cbrange [-1:1]; set palette defined (-1 '#0072b2', 0 'white', 1 '#d55e00')",
  }
  local frames, in_key = {}, {}
  for index, panel in ipairs(figure.panels) do
    frames[index] = panel and frame.of(panel, TICKS[figure.shape])
  end
  script[#script + 1] = layout_commands(frames, across, down, frame.text(figure.title))
  for _, framed in ipairs(frames) do
    script[#script + 1] = framed and panel_commands(framed, in_key) or "set multiplot next"
  end
  return table.concat(script, "\n") .. "\nunset multiplot\n"
end

---@param call string
---@param figure ergodic.Figure
---@param kind string a key of `gnuplot.terminals`
---@param settings { width?: integer, height?: integer } in pixels
---@return string bytes
function gnuplot.render(call, figure, kind, settings)
  local io, os = needs.library(call, "io"), needs.library(call, "os")
  local script, messages = os.tmpname(), os.tmpname()
  local _ <close> = guard.finally(function()
    os.remove(script)
    os.remove(messages)
  end)
  disk.write(call, script, script_for(figure, kind, settings))
  local process = assert(io.popen(("gnuplot --default-settings '%s' 2>'%s' </dev/null"):format(script, messages)))
  local bytes = process:read("a")
  local ok, _, status = process:close()
  if status == NOT_FOUND then
    errors.raise("%s: picture files need gnuplot, which is not on the PATH; install it (on Debian, gnuplot-nox), "
      .. "or leave out file to draw in the terminal", call)
  elseif not ok then
    local file <close> = assert(io.open(messages))
    errors.raise("%s: gnuplot failed: %s", call, file:read("a"):match("([^\n]*)%s*$"))
  end
  return bytes
end

return gnuplot
