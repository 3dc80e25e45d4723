-- A grid of characters to draw on. Each holds a Braille pattern of 2 x 4 dots, or a mark.

local frame = require "ergodic.plot.frame"

local canvas = {}

local BRAILLE = 0x2800
local DOT_BITS = { [0] = { [0] = 0x01, 0x02, 0x04, 0x40 }, { [0] = 0x08, 0x10, 0x20, 0x80 } }

canvas.SHADES = "= below -0.5   - below -0.15   + above 0.15   # above 0.5"

---@class ergodic.Canvas
---@field columns integer
---@field rows integer
---@field dots table<integer, integer> by cell, row by row from 0
---@field marks table<integer, string>
---@field colours table<integer, integer>
---@field colour integer what is being drawn in
local Canvas = {}
Canvas.__index = Canvas

---Which of `count` equal parts of [0, 1] holds a position, from 0.
---@param position number
---@param count integer
---@return integer
function canvas.part(position, count)
  return math.max(0, math.min(count - 1, math.floor(position * count)))
end

---@param self ergodic.Canvas
---@param across integer in dots from the left
---@param down integer in dots from the top
local function set_dot(self, across, down)
  local cell = down // 4 * self.columns + across // 2
  self.dots[cell] = (self.dots[cell] or 0) | DOT_BITS[across % 2][down % 4]
  self.colours[cell] = self.colour
end

---@param self ergodic.Canvas
local function join_dots(self, across1, down1, across2, down2)
  local steps = math.max(math.abs(across2 - across1), math.abs(down2 - down1), 1)
  for step = 0, steps do
    local across, down = across1 + (across2 - across1) * step / steps, down1 + (down2 - down1) * step / steps
    set_dot(self, math.floor(across + 0.5), math.floor(down + 0.5))
  end
end

---@param value number
---@return string
local function shade(value)
  if math.abs(value) > 0.5 then
    return value > 0 and "#" or "="
  elseif math.abs(value) > 0.15 then
    return value > 0 and "+" or "-"
  end
  return " "
end

---Where several values share a character, it shows the strongest.
---@param self ergodic.Canvas
---@param cells number[][]
local function draw_cells(self, cells)
  local count = #cells
  for cell = 0, self.rows * self.columns - 1 do
    local down, across, strongest = cell // self.columns, cell % self.columns, 0
    local top, left = down * count // self.rows + 1, across * count // self.columns + 1
    for row = top, math.max(top, (down + 1) * count // self.rows) do
      for column = left, math.max(left, (across + 1) * count // self.columns) do
        strongest = math.abs(cells[row][column]) > math.abs(strongest) and cells[row][column] or strongest
      end
    end
    self.marks[cell], self.colours[cell] = shade(strongest), strongest > 0 and 31 or 34
  end
end

---@param layer ergodic.Layer on the unit square
function Canvas:draw(layer)
  if layer.cells then
    return draw_cells(self, layer.cells)
  end
  self.colour = layer.colour.ansi
  local last_across, last_down
  frame.each_point(layer, function(x, y, joined)
    local across, down = canvas.part(x, 2 * self.columns), canvas.part(1 - y, 4 * self.rows)
    if layer.mark then
      local cell = down // 4 * self.columns + across // 2
      self.marks[cell], self.colours[cell] = layer.mark, self.colour
    elseif joined and layer.style ~= "points" then
      join_dots(self, last_across, last_down, across, down)
    else
      set_dot(self, across, down)
    end
    for filled = layer.style == "area" and joined and last_across or across + 1, across do
      join_dots(self, filled, down, filled, 4 * self.rows - 1)
    end
    last_across, last_down = across, down
  end)
end

---A line over a filled area would vanish, so it takes the whole of each character that it crosses.
---@param layer ergodic.Layer
function Canvas:draw_over(layer)
  local above = canvas.new(self.columns, self.rows)
  above:draw(layer)
  for cell, colour in pairs(above.colours) do
    self.dots[cell], self.marks[cell], self.colours[cell] = above.dots[cell], above.marks[cell], colour
  end
end

---@param row integer from 0
---@param paint fun(text: string, colour?: integer): string
---@return string
function Canvas:line(row, paint)
  local characters = {}
  for cell = row * self.columns, (row + 1) * self.columns - 1 do
    local character = self.marks[cell] or self.dots[cell] and utf8.char(BRAILLE + self.dots[cell]) or " "
    characters[#characters + 1] = paint(character, self.colours[cell])
  end
  return table.concat(characters)
end

---@param columns integer
---@param rows integer
---@return ergodic.Canvas
function canvas.new(columns, rows)
  return setmetatable({ columns = columns, rows = rows, dots = {}, marks = {}, colours = {} }, Canvas)
end

return canvas
