-- Draws a panel as inline SVG, so that the report needs no gnuplot. Paths are in whole relative
-- steps, which keeps hundreds of panels small.

local frame = require "ergodic.plot.frame"

local svg = {}

local WIDTH, HEIGHT = 800, 300
local LEFT, BELOW, MARGIN = 170, 90, 20

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }

---Text that stays text in an element or an attribute.
---@param text string
---@return string
function svg.escape(text)
  return (text:gsub("[&<>\"']", ENTITIES))
end

---@param x number
---@return integer
local function across(x)
  return math.floor(x * WIDTH + 0.5)
end

---@param y number
---@return integer
local function down(y)
  return math.floor((1 - y) * HEIGHT + 0.5)
end

---@param layer ergodic.Layer lines or an area
---@return string
local function path_of(layer)
  local moves, last_x, last_y = {}, 0, 0
  frame.each_point(layer, function(x, y, joined)
    x, y = across(x), down(y)
    moves[#moves + 1] = (joined and "%d %d" or "m%d %d"):format(x - last_x, y - last_y)
    last_x, last_y = x, y
  end)
  local fill = layer.style == "area" and (' fill="#%s"'):format(layer.colour.rgb) or ""
  return ('<path stroke="#%s"%s d="%s"/>'):format(layer.colour.rgb, fill, (table.concat(moves, " "):gsub(" %-", "-")))
end

---@param panel ergodic.Panel
---@param description string for a screen reader
---@return string
function svg.render(panel, description)
  local framed = frame.of(panel, 5)
  local parts = {
    ('<svg viewBox="%d %d %d %d" role="img" aria-label="%s">')
      :format(-LEFT, -MARGIN, LEFT + WIDTH + 3 * MARGIN, MARGIN + HEIGHT + BELOW, svg.escape(description)),
  }
  for _, layer in ipairs(framed.layers) do
    parts[#parts + 1] = path_of(layer)
  end
  local axes = { ("M0 0V%dH%d"):format(HEIGHT, WIDTH) }
  for _, tick in ipairs(framed.x.ticks) do
    axes[#axes + 1] = ("M%d %dv8"):format(across(tick.at), HEIGHT)
    parts[#parts + 1] = ('<text x="%d" y="%d">%s</text>'):format(across(tick.at), HEIGHT + 42, svg.escape(tick.text))
  end
  for _, tick in ipairs(framed.y.ticks) do
    axes[#axes + 1] = ("M0 %dh-8"):format(down(tick.at))
    parts[#parts + 1] = ('<text class="y" x="-14" y="%d">%s</text>'):format(down(tick.at) + 10, svg.escape(tick.text))
  end
  parts[#parts + 1] = ('<text x="%d" y="%d">%s</text><path class="axes" d="%s"/></svg>')
    :format(WIDTH // 2, HEIGHT + BELOW - 8, svg.escape(framed.x.label or ""), table.concat(axes))
  return table.concat(parts)
end

return svg
