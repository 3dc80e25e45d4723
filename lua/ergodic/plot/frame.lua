-- Maps a panel's data onto the unit square and chooses its ticks. The renderers see only the
-- result, so none of them meets a unit, a logarithm or an infinity.

local format = require "ergodic.base.format"

local frame = {}

---@class ergodic.Layer
---@field style "lines"|"points"|"area"|"cells" an area is a closed, filled outline; NaN breaks a line
---@field x number[]
---@field y number[]
---@field colour ergodic.Colour
---@field label? string
---@field mark? "o"|"x" for large points
---@field cells? number[][] rows of values in [-1, 1], from the top

---@class ergodic.AxisRequest
---@field label? string
---@field log? boolean
---@field names? string[] ticks at 1, 2, ... in place of numbers
---@field hidden? boolean no ticks
---@field from_zero? boolean

---@class ergodic.Panel
---@field title? string
---@field x? ergodic.AxisRequest
---@field y? ergodic.AxisRequest
---@field layers ergodic.Layer[]

---@class ergodic.Figure
---@field title? string
---@field panels (ergodic.Panel|false)[] row by row; false leaves a gap
---@field columns? integer fixes the grid
---@field shape? "wide"|"square"|"large" of each panel

---@class ergodic.Axis
---@field label? string
---@field ticks { at: number, text: string }[]
---@field is_named? boolean

---@class ergodic.Frame
---@field title? string
---@field x ergodic.Axis
---@field y ergodic.Axis
---@field layers ergodic.Layer[]

local NAN = 0 / 0
local PADDING = 0.04
local LONGEST_NAME = 40
local MOST_TICKS = 10
local CHARACTERS_PER_TICK = 6

---Text that fits on one line of a picture.
---@param text? string
---@param most? integer characters
---@return string?
function frame.text(text, most)
  if not text then
    return nil
  end
  text, most = format.name(text), most or 120
  return utf8.len(text) > most and text:sub(1, utf8.offset(text, most - 2) - 1) .. "..." or text
end

---@param value number
---@param is_log? boolean
---@return number # halved, so that no difference overflows; NaN if it cannot be shown
local function position(value, is_log)
  value = is_log and math.log(value, 10) or value
  return value - value == 0 and value / 2 or NAN
end

---@param layers ergodic.Layer[]
---@param key "x"|"y"
---@param request ergodic.AxisRequest
---@return number low
---@return number high
local function find_range(layers, key, request)
  if request.names then
    return position(0.5), position(#request.names + 0.5)
  end
  local low, high = request.from_zero and 0 or math.huge, -math.huge
  for _, layer in ipairs(layers) do
    for _, value in ipairs(layer[key]) do
      value = position(value, request.log)
      low, high = value < low and value or low, value > high and value or high
    end
  end
  if low > high then
    low, high = 0, 0
  end
  local padding = math.max((high - low) * PADDING, math.abs(high) * 1e-14)
  if high == low or padding == 0 then
    padding = high / 20 == 0 and 0.5 or math.abs(high) / 20
  end
  return request.from_zero and low == 0 and 0 or low - padding, high + padding
end

---The smallest step of 1, 2 or 5 times a power of ten that is at least `least`.
local function round_step(least)
  local power = 10.0 ^ math.floor(math.log(least, 10))
  for _, factor in ipairs({ 1, 2, 5 }) do
    if factor * power >= least then
      return factor * power
    end
  end
  return 10 * power
end

---@param value number
---@param step number
---@return string
local function tick_text(value, step)
  if value == 0 then
    return "0"
  end
  local digits = math.floor(math.log(math.abs(value) / step, 10)) + 2
  local text = ("%." .. math.max(6, math.min(digits, 17)) .. "g"):format(value):gsub(",", ".")
  return (text:gsub("e%+?(%-?)0*", "e%1"))
end

---Round values from `low` to `high`, with their text.
---@return number[] values
---@return string[] texts
local function round_values(low, high, count)
  local step = round_step(high / count - low / count)
  local values, texts = {}, {}
  for index = 0, count do
    local value = (math.ceil(low / step) + index) * step
    if value <= high then
      values[#values + 1], texts[#texts + 1] = value, tick_text(value, step)
    end
  end
  if #values < 2 and count < MOST_TICKS then -- one tick gives no scale
    return round_values(low, high, count + 1)
  end
  return values, texts
end

---Powers of ten between two logarithms, with 2 and 5 times each if they are few.
---@return number[] values
---@return string[] texts
local function decade_values(low, high, count)
  local values, texts = {}, {}
  for power = math.floor(low), math.floor(high), math.ceil((high - low) / count) do
    for _, factor in ipairs(high - low < 2 and { 1, 2, 5 } or { 1 }) do
      local value = factor * 10.0 ^ power
      if math.log(value, 10) >= low and math.log(value, 10) <= high then
        values[#values + 1], texts[#texts + 1] = value, tick_text(value, value)
      end
    end
  end
  return values, texts
end

---@param request ergodic.AxisRequest
---@return number[] values
---@return string[] texts
local function choose_ticks(request, low, high, count)
  local values, texts = {}, {}
  if request.names then
    for index, name in ipairs(request.names) do
      values[index], texts[index] = index, frame.text(name, LONGEST_NAME)
    end
  elseif request.log and high - low >= 1 then
    return decade_values(low, high, count)
  elseif request.log then
    return round_values(10.0 ^ low, 10.0 ^ high, count)
  elseif not request.hidden then
    return round_values(math.max(low, -1e308), math.min(high, 1e308), count)
  end
  return values, texts
end

---@param layers ergodic.Layer[]
---@param key "x"|"y"
---@param request ergodic.AxisRequest
---@param count integer
---@return ergodic.Axis axis
---@return fun(values: number[]): number[] scale
local function make_axis(layers, key, request, count)
  local low, high = find_range(layers, key, request)
  local function scale(values)
    local scaled = {}
    for index, value in ipairs(values) do
      scaled[index] = (position(value, request.log) - low) / (high - low)
    end
    return scaled
  end
  local values, texts = choose_ticks(request, 2 * low, 2 * high, count)
  local is_crowded = key == "x" and not request.names and #table.concat(texts, " ") > CHARACTERS_PER_TICK * count
  local ticks, positions = {}, scale(values)
  for index = 1, #values, is_crowded and math.min(2, math.max(1, #values - 1)) or 1 do
    ticks[#ticks + 1] = { at = positions[index], text = texts[index] }
  end
  return { label = frame.text(request.label), ticks = ticks, is_named = request.names ~= nil }, scale
end

---@param panel ergodic.Panel
---@param ticks integer the most for an axis
---@param y_ticks? integer where the y axis differs
---@return ergodic.Frame
function frame.of(panel, ticks, y_ticks)
  local x_axis, scale_x = make_axis(panel.layers, "x", panel.x or {}, ticks)
  local y_axis, scale_y = make_axis(panel.layers, "y", panel.y or {}, y_ticks or ticks)
  local layers = {}
  for index, layer in ipairs(panel.layers) do
    layers[index] = {
      style = layer.style, x = scale_x(layer.x), y = scale_y(layer.y), cells = layer.cells,
      colour = layer.colour, mark = layer.mark, label = frame.text(layer.label, LONGEST_NAME),
    }
  end
  return { title = frame.text(panel.title), x = x_axis, y = y_axis, layers = layers }
end

---Visits each point of a layer that can be shown, and tells whether it follows another such point.
---@param layer ergodic.Layer
---@param visit fun(x: number, y: number, joined: boolean)
function frame.each_point(layer, visit)
  local joined = false
  for index, x in ipairs(layer.x) do
    local y = layer.y[index]
    local shown = x == x and y == y
    if shown then
      visit(x, y, joined)
    end
    joined = shown
  end
end

return frame
