-- The layers that pictures are made of: histograms, steps, curves and reference lines.

local colours = require "ergodic.plot.colours"
local errors = require "ergodic.base.errors"
local tables = require "ergodic.base.tables"

local layers = {}

local SAMPLE = 4000
local TAIL = 0.005

layers.CURVE_PARTS = 200

---Numbers in C, from `core.series(draws, column)`.
---@class ergodic.Series
---@field thin fun(self, most: integer): number[]
---@field envelope fun(self, parts: integer): number[], number[]
---@field counts fun(self, edges: number[]): number[]
---@operator len: integer

---@param parts ergodic.Series[]
---@return integer
function layers.size(parts)
  local size = 0
  for _, part in ipairs(parts) do
    size = size + #part
  end
  return size
end

---A few thousand of the finite values, in order.
---@param parts ergodic.Series[]
---@return number[]
function layers.sorted_sample(parts)
  local sample = {}
  for _, part in ipairs(parts) do
    for _, value in ipairs(part:thin(SAMPLE // #parts + 1)) do
      sample[#sample + 1] = value - value == 0 and value or nil
    end
  end
  table.sort(sample)
  return sample
end

---The least and the greatest finite value; zeros if there is none.
---@param parts ergodic.Series[]
---@return number low
---@return number high
function layers.extremes(parts)
  local low, high = math.huge, -math.huge
  for _, part in ipairs(parts) do
    for _, value in ipairs(select(2, part:envelope(1))) do
      low, high = math.min(low, value), math.max(high, value)
    end
  end
  return low <= high and low or 0, low <= high and high or 0
end

---@param low number
---@param high number
---@param parts integer
---@return number[]
function layers.grid(low, high, parts)
  local grid = {}
  for index = 0, parts do
    grid[index + 1] = low * (1 - index / parts) + high * (index / parts)
  end
  return grid
end

---@param values number[]
local function are_whole(values)
  for _, value in ipairs(values) do
    if value % 1 ~= 0 or math.abs(value) > 1e15 then
      return false
    end
  end
  return true
end

---Bins that suit the values. A far tail is left out, and whole numbers get whole bins.
---@param parts ergodic.Series[]
---@param bins? integer
---@param sample? number[] from `sorted_sample`
---@return number[] edges
function layers.edges(parts, bins, sample)
  sample = sample or layers.sorted_sample(parts)
  bins = bins or math.max(8, math.min(60, math.ceil(2.5 * layers.size(parts) ^ (1 / 3))))
  local low, high = layers.extremes(parts)
  local skipped = math.floor(#sample * TAIL)
  local inner_low, inner_high = sample[1 + skipped] or low, sample[#sample - skipped] or high
  if inner_low < inner_high then
    local margin = (inner_high - inner_low) / 2
    low, high = math.max(low, inner_low - margin), math.min(high, inner_high + margin)
  end
  if are_whole(sample) then
    low, high = math.floor(low), math.ceil(high)
    local width = math.ceil((high - low + 1) / bins)
    bins = math.ceil((high - low + 1) / width)
    return layers.grid(low - 0.5, low - 0.5 + bins * width, bins)
  elseif low == high then
    return { low - math.abs(low) / 100, high + math.abs(high) / 100 }
  end
  return layers.grid(low, high, bins)
end

---The count in each bin, over all parts.
---@param parts ergodic.Series[]
---@param edges number[]
---@return number[]
function layers.counts(parts, edges)
  local totals = {}
  for _, part in ipairs(parts) do
    for bin, count in ipairs(part:counts(edges)) do
      totals[bin] = (totals[bin] or 0) + count
    end
  end
  return totals
end

---A line that is level across each bin.
---@param edges number[]
---@param heights number[]
---@param colour ergodic.Colour
---@param label? string
---@return ergodic.Layer
function layers.steps(edges, heights, colour, label)
  local x, y = {}, {}
  for bin, height in ipairs(heights) do
    x[2 * bin - 1], x[2 * bin], y[2 * bin - 1], y[2 * bin] = edges[bin], edges[bin + 1], height, height
  end
  return { style = "lines", x = x, y = y, colour = colour, label = label }
end

---The same steps, filled down to zero.
---@param edges number[]
---@param heights number[]
---@param colour ergodic.Colour
---@param label? string
---@return ergodic.Layer
function layers.bars(edges, heights, colour, label)
  local layer = layers.steps(edges, heights, colour, label)
  layer.style = "area"
  table.insert(layer.x, 1, edges[1])
  table.insert(layer.y, 1, 0)
  table.insert(layer.x, edges[#edges])
  table.insert(layer.y, 0)
  return layer
end

---@param parts ergodic.Series[]
---@param edges number[]
---@return number[] density in each bin
---@return number outside the share of values in no bin
function layers.density(parts, edges)
  local density, size, inside = layers.counts(parts, edges), math.max(1, layers.size(parts)), 0
  for bin, count in ipairs(density) do
    density[bin], inside = count > 0 and count / size / (edges[bin + 1] - edges[bin]) or 0, inside + count
  end
  return density, 1 - inside / size
end

---@param f fun(x: number): any
---@param x number[]
---@param colour ergodic.Colour
---@param label? string
---@return ergodic.Layer
function layers.curve(f, x, colour, label)
  local y = {}
  for index, at in ipairs(x) do
    y[index] = f(at)
    if type(y[index]) ~= "number" then
      errors.raise("plot: a curve must return a number, but at %g it returned %s", at, errors.describe(y[index]))
    end
  end
  return { style = "lines", x = x, y = y, colour = colour, label = label }
end

---@param colour? ergodic.Colour grey by default
---@param label? string
---@return ergodic.Layer
function layers.lines(colour, label)
  return { style = "lines", x = {}, y = {}, colour = colour or colours.grey, label = label }
end

---Adds a separate straight line to a layer, and returns the layer.
---@param layer ergodic.Layer
---@return ergodic.Layer
function layers.segment(layer, x1, y1, x2, y2)
  tables.extend(layer.x, { x1, x2, 0 / 0 })
  tables.extend(layer.y, { y1, y2, 0 / 0 })
  return layer
end

return layers
