-- The panels of mc.plot: a predictive check, a failed test, or the user's own layers.

local colours = require "ergodic.plot.colours"
local core = require "ergodic.core"
local diagnostics = require "ergodic.diagnostics"
local errors = require "ergodic.base.errors"
local layers = require "ergodic.plot.layers"
local options = require "ergodic.base.options"
local tables = require "ergodic.base.tables"

local standalone = {}

local CALL = "mc.plot"
local MOST_POINTS = 5000
local MOST_LAYERS = 100

---@param values table
---@param what string
---@return ergodic.Series
local function series_of(values, what)
  return core.series(diagnostics.as_draws(CALL, what, values), 1)
end

---@param check { observed: number[], replicated: number[], p_value: number, statistic?: string }
---@return ergodic.Panel
local function predictive_panel(check)
  local observed, replicated = series_of(check.observed, "observed"), series_of(check.replicated, "replicated")
  local title = ("Predictive check: p = %.3f"):format(check.p_value)
  local statistic = check.statistic or "statistic"
  local low, high = layers.extremes({ observed })
  if low == high then -- the statistic does not depend on the parameters
    local edges = layers.edges({ replicated })
    local density = layers.density({ replicated }, edges)
    local line = layers.segment(layers.lines(colours.red, "observed"), low, 0, low, math.max(table.unpack(density)))
    return {
      title = title, x = { label = statistic }, y = { hidden = true, from_zero = true },
      layers = { layers.bars(edges, density, colours.blue, "replicated"), line },
    }
  end
  local draws = {
    style = "points", x = observed:thin(MOST_POINTS), y = replicated:thin(MOST_POINTS), colour = colours.blue,
  }
  return {
    title = title, x = { label = statistic .. ", observed" }, y = { label = "replicated" },
    layers = { draws, layers.segment(layers.lines(colours.red, "equal"), low, low, high, high) },
  }
end

---@param report table
---@return ergodic.Panel
local function report_panel(report)
  local picture = report.picture
  if not picture then
    errors.raise("%s: this report has no picture; a test makes one when it fails on a wrong distribution", CALL)
  end
  local edges = layers.grid(0.5, #picture.observed + 0.5, #picture.observed)
  return {
    title = report.headline, x = { label = picture.statistic, names = picture.labels },
    y = { label = "share", from_zero = true },
    layers = {
      layers.bars(edges, picture.observed, colours.blue, "observed"),
      layers.steps(edges, picture.expected, colours.orange, "expected"),
    },
  }
end

local layer_rules = {
  x = options.typed("table"),
  y = options.typed("table"),
  style = options.one_of({ "lines", "points" }, "lines"),
  histogram = options.typed("table"),
  bins = options.whole(1, 1000),
  curve = options.typed("function"),
  from = options.finite,
  to = options.finite,
  label = options.typed("string"),
}

---@param request table
---@param colour ergodic.Colour
---@return ergodic.Layer
local function series_layer(request, colour)
  local y = series_of(request.y, "y")
  local layer = { style = request.style, colour = colour, label = request.label }
  if request.x then
    local x = series_of(request.x, "x")
    if #x ~= #y then
      errors.raise("%s: x has %d values, but y has %d", CALL, #x, #y)
    end
    layer.x, layer.y = x:thin(MOST_POINTS), y:thin(MOST_POINTS)
  else
    layer.x, layer.y = y:envelope(MOST_POINTS)
  end
  layer.mark = request.style == "points" and #layer.x <= 100 and "o" or nil
  return layer
end

---@param request table
---@param others table<integer, ergodic.Layer>
---@param colour ergodic.Colour
---@param is_log? boolean
---@return ergodic.Layer
local function curve_layer(request, others, colour, is_log)
  local drawn = {}
  for _, layer in pairs(others) do
    drawn[#drawn + 1] = series_of(layer.x, "x")
  end
  if #drawn == 0 and not (request.from and request.to) then
    errors.raise("%s: a curve by itself needs from and to", CALL)
  end
  local low, high = layers.extremes(drawn)
  low, high = request.from or low, request.to or high
  local x = layers.grid(low, high, layers.CURVE_PARTS)
  for index = 1, is_log and low > 0 and #x or 0 do
    x[index] = low * (high / low) ^ ((index - 1) / layers.CURVE_PARTS)
  end
  return layers.curve(request.curve, x, colour, request.label)
end

---@param given table an array of numbers, a layer, or an array of either
---@return ergodic.Panel
local function own_panel(given, settings)
  local list = type(given[1]) == "table" and given or { given }
  if #list > MOST_LAYERS then
    errors.raise("%s: %d layers are more than the limit of %d", CALL, #list, MOST_LAYERS)
  end
  local requests, made, has_bars = {}, {}, false
  for index, layer in ipairs(list) do
    local request = options.check(CALL, type(layer) == "table" and layer[1] and { y = layer } or layer, layer_rules)
    if (request.y and 1 or 0) + (request.histogram and 1 or 0) + (request.curve and 1 or 0) ~= 1 then
      errors.raise("%s: layer %d needs exactly one of y, histogram and curve", CALL, index)
    elseif request.y then
      made[index] = series_layer(request, colours.series(index))
    elseif request.histogram then
      local parts = { series_of(request.histogram, "histogram") }
      local edges = layers.edges(parts, request.bins)
      made[index] = layers.bars(edges, layers.density(parts, edges), colours.series(index), request.label)
      has_bars = true
    end
    requests[index] = request
  end
  for index, request in ipairs(requests) do
    made[index] = made[index] or curve_layer(request, made, colours.series(index), settings.logx)
  end
  local y_axis = { log = settings.logy, from_zero = has_bars and not settings.logy }
  return { x = { log = settings.logx }, y = y_axis, layers = made }
end

---@param thing table
---@param settings table mc.plot's options
---@return ergodic.Figure
function standalone.figure(thing, settings)
  local panel
  if tables.is_a(thing, "ergodic.Report") then
    panel = report_panel(thing)
  elseif thing.replicated and thing.observed and thing.p_value then
    panel = predictive_panel(thing)
  else
    panel = own_panel(thing, settings)
  end
  panel.x.label, panel.y.label = settings.xlabel or panel.x.label, settings.ylabel or panel.y.label
  return { panels = { panel }, shape = "large" }
end

return standalone
