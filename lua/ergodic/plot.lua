-- Pictures of fits, checks and plain numbers: the public calls and their options.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local format = require "ergodic.base.format"
local joint = require "ergodic.plot.joint"
local marginal = require "ergodic.plot.marginal"
local options = require "ergodic.base.options"
local output = require "ergodic.plot.output"
local tables = require "ergodic.base.tables"

local plot = {}

local CALL = "fit:plot"

local bins = options.whole(1, 1000)
local step = options.whole(1, math.maxinteger)

---A figure with a panel for each name.
---@param draw fun(of: ergodic.Marginal, settings: table): ergodic.Panel
local function for_each_name(draw)
  return function(fit, names, settings)
    local panels = {}
    for index, name in ipairs(names) do
      panels[index] = draw(marginal.of(fit, name), settings)
    end
    return { panels = panels, shape = #names == 1 and "large" or "wide" }
  end
end

---@class ergodic.PlotKind
---@field figure fun(fit: ergodic.Fit, names: string[], settings: table): ergodic.Figure
---@field usual integer how many names it shows unless told
---@field most integer
---@field rules table<string, ergodic.Rule>
---@field only_parameters? boolean whether it leaves out derived values, and shows the first names, not the worst

---@type table<string, ergodic.PlotKind>
local kinds = {
  trace = {
    usual = 8, most = 200, rules = {},
    figure = for_each_name(function(of, settings) return marginal.trace(of, settings.file and 500 or 100) end),
  },
  histogram = {
    usual = 8, most = 200,
    rules = { bins = bins, prior = options.either("function", "boolean") },
    figure = for_each_name(function(of, settings) return marginal.histogram(of, settings.bins, settings.prior) end),
  },
  autocorrelation = {
    usual = 8, most = 200, rules = { lags = options.whole(1, 100000, 50) },
    figure = for_each_name(function(of, settings) return marginal.autocorrelation(of, settings.lags) end),
  },
  rank = {
    usual = 8, most = 200, rules = { bins = bins },
    figure = for_each_name(function(of, settings) return marginal.rank(of, settings.bins) end),
  },
  pairs = { usual = 4, most = 12, rules = { bins = bins }, figure = joint.pairs },
  walk = {
    usual = 2, most = 2, only_parameters = true, rules = { chain = step, from = step, to = step }, figure = joint.walk,
  },
  pulls = {
    usual = 1000, most = 1000, only_parameters = true, figure = joint.pulls,
    rules = { prior_mean = options.typed("table"), prior_sd = options.typed("table") },
  },
  correlations = { usual = 500, most = 500, only_parameters = true, rules = {}, figure = joint.correlations },
}

local kind_rule = options.required(options.one_of((tables.sorted_keys(kinds))))

local params_rule = options.rule("a name or an array of names", function(value)
  return type(value) == "string" or type(value) == "table" and value[1] ~= nil
end)

---The names that some words stand for: `beta` is `beta[1]`, `beta[2]` and so on.
---@param fit ergodic.Fit
---@param words string|string[]
---@return string[]
local function expand(fit, words)
  local names = {}
  for _, word in ipairs(type(words) == "table" and words or { words }) do
    local before = #names
    for _, name in ipairs(fit.names) do
      names[#names + 1] = (name == word or name:match("^(.*)%[[%d,]+%]$") == word) and name or nil
    end
    if #names == before then
      fit:column(word, CALL) -- raises, unless it is one of the sampler's
      names[#names + 1] = word
    end
  end
  return names
end

---@param fit ergodic.Fit
---@param kind ergodic.PlotKind
---@return string[] names
---@return string? title which says what was left out
local function usual_names(fit, kind)
  local count = kind.only_parameters and fit.parameters or #fit.names
  if count <= kind.usual then
    return tables.slice(fit.names, 1, count)
  end
  local names = tables.slice(kind.only_parameters and fit.names or fit:worst_first(), 1, kind.usual)
  return names, ("The %s %d of %d names; the option params picks others")
    :format(kind.only_parameters and "first" or "worst", kind.usual, count)
end

---What `fit:plot` does.
---@param fit ergodic.Fit
---@param kind_name string
---@param opts? table
---@return string
function plot.fit(fit, kind_name, opts)
  local kind = kinds[options.check_value(CALL, "the kind", kind_name, kind_rule)]
  local settings = options.check(CALL, opts, tables.merged(output.rules, kind.rules, { params = params_rule }))
  fit:filled_chains() -- raises if there are no draws
  local names, title
  if settings.params then
    names = expand(fit, settings.params)
  else
    names, title = usual_names(fit, kind)
  end
  if #names > kind.most then
    errors.raise("%s: %s shows at most %s, but params has %d", CALL, kind_name, format.count(kind.most, "name"), #names)
  end
  local figure = kind.figure(fit, names, settings)
  figure.title = title
  return output.deliver(CALL, figure, settings)
end

local thing_rules = tables.merged(output.rules, {
  xlabel = options.typed("string"),
  ylabel = options.typed("string"),
  logx = options.typed("boolean"),
  logy = options.typed("boolean"),
})

---Draws a predictive check, a failed test's report, an array of numbers, or layers of your own.
---
---Returns the path, or the picture as text. A layer is one of these, and may have a `label`:
---- `{ y = values, x = values, style = "points" }`: `x` counts from 1 by default, and `style` is `"lines"`.
---- `{ histogram = values, bins = n }`: scaled as a density.
---- `{ curve = f, from = a, to = b }`: over the other layers' range by default.
---
---Options:
---- `file`: a path that ends in `.png`, `.svg` or `.pdf`, drawn by gnuplot; by default the picture is printed.
---- `print` (true): false only returns the text.
---- `title`, `xlabel`, `ylabel`; `logx` and `logy` (false), for layers.
---- `width`, `height`: in pixels for a file, and otherwise in characters.
---
---```lua
---mc.plot{
---  { histogram = mc.normal.draw(0, 1, 1000) },
---  { curve = function(x) return mc.normal.pdf(x, 0, 1) end },
---}
---```
---@param thing table
---@param opts? table
---@return string
function plot.plot(thing, opts)
  options.check_type("mc.plot", "what to draw", thing, "table")
  if tables.is_a(thing, "ergodic.Fit") then
    errors.raise('mc.plot: a fit draws itself, as in fit:plot("trace")')
  end
  local settings = options.check("mc.plot", opts, thing_rules)
  return core.in_c_locale(function()
    return output.deliver("mc.plot", require("ergodic.plot.standalone").figure(thing, settings), settings)
  end)
end

return plot
