-- Figures about several parameters at once: pairs, the walk, pulls and correlations.

local colours = require "ergodic.plot.colours"
local errors = require "ergodic.base.errors"
local layers = require "ergodic.plot.layers"
local marginal = require "ergodic.plot.marginal"
local tables = require "ergodic.base.tables"

local joint = {}

local MOST_POINTS = 2000
local WALK_STEPS = 200
local TERMINAL_PULLS = 25

---@param colour ergodic.Colour
---@param label? string
---@param mark? "o"|"x"
---@return ergodic.Layer
local function points(colour, label, mark)
  return { style = "points", x = {}, y = {}, colour = colour, label = label, mark = mark }
end

---@param layer ergodic.Layer
local function add_point(layer, x, y)
  layer.x[#layer.x + 1], layer.y[#layer.y + 1] = x, y
end

---@param chains ergodic.Series[]
---@return number[]
local function thinned(chains)
  local values = {}
  for _, chain in ipairs(chains) do
    tables.extend(values, chain:thin(MOST_POINTS // #chains + 1))
  end
  return values
end

---A parameter's values at the draws that ended in a divergence.
---@param fit ergodic.Fit
---@param name string
---@return number[]
local function where_divergent(fit, name)
  local found = {}
  if fit.divergences > 0 and fit:sampler_column("divergent__") then
    local values = fit:draws(name)
    for draw, divergent in ipairs(fit:draws("divergent__")) do
      found[#found + 1] = divergent > 0 and #found < MOST_POINTS and values[draw] or nil
    end
  end
  return found
end

---Histograms on the diagonal, and below it each pair's draws, with the divergent ones marked.
---@param fit ergodic.Fit
---@param names string[]
---@return ergodic.Figure
function joint.pairs(fit, names, settings)
  local panels, draws, divergent = {}, {}, {}
  for row, name in ipairs(names) do
    local own = marginal.of(fit, name)
    draws[row], divergent[row] = thinned(own.chains), where_divergent(fit, name)
    for column = 1, #names do
      panels[#panels + 1] = column == row and marginal.histogram(own, settings.bins, false)
      if column < row then
        local all, marked = points(colours.blue), points(colours.red, "divergent", "x")
        all.x, all.y, marked.x, marked.y = draws[column], draws[row], divergent[column], divergent[row]
        panels[#panels] = {
          x = { label = names[column] }, y = { label = name }, layers = { all, marked.x[1] and marked or nil },
        }
      end
    end
  end
  return { panels = panels, columns = #names, shape = "square" }
end

---@param fit ergodic.Fit
---@param name string
---@return integer
local function parameter_number(fit, name)
  local number = fit:column(name, "fit:plot") - #fit.sampler
  if number < 1 or number > fit.parameters then
    errors.raise("fit:plot: the walk shows parameters, and %s is not one", errors.describe(name))
  end
  return number
end

---@param fit ergodic.Fit
---@return table[] proposals of the chain that the settings choose
---@return integer first
---@return integer last
local function chosen_steps(fit, settings)
  local chain = settings.chain or 1
  local proposals = fit.proposals and fit.proposals[chain] or {}
  if #proposals == 0 then
    errors.raise("fit:plot: chain %d has no recorded proposals; sample with mc.metropolis{ record = true }", chain)
  end
  local first = settings.from or 1
  local last = math.min(settings.to or first + WALK_STEPS - 1, #proposals)
  if first > last then
    errors.raise("fit:plot: there are no steps from %d to %d; the chain has %d", first, last, #proposals)
  end
  return proposals, first, last
end

---A Metropolis chain's proposals in two parameters, or in one against the step's number.
---@param fit ergodic.Fit
---@param names string[]
---@return ergodic.Figure
function joint.walk(fit, names, settings)
  local proposals, first, last = chosen_steps(fit, settings)
  local across, up = names[2] and parameter_number(fit, names[1]), parameter_number(fit, names[#names])
  local earlier, tries, path = points(colours.grey, "earlier"), layers.lines(), layers.lines(colours.blue)
  local accepted, rejected = points(colours.blue, "accepted", "o"), points(colours.red, "rejected", "x")
  for step = 1, last do
    local from, to = proposals[step].from, proposals[step].to
    local x1, x2 = across and from[across] or step - 1, across and to[across] or step
    if step < first then
      add_point(earlier, x1, from[up])
    elseif proposals[step].accepted then
      add_point(accepted, x2, to[up])
      layers.segment(path, x1, from[up], x2, to[up])
    else
      add_point(rejected, x2, to[up])
      layers.segment(tries, x1, from[up], x2, to[up])
      layers.segment(path, x1, from[up], across and x1 or x2, from[up])
    end
  end
  earlier.label = first > 1 and earlier.label or nil
  local panel = {
    title = ("Steps %d to %d: %d accepted, %d rejected"):format(first, last, #accepted.x, #rejected.x),
    x = { label = across and names[1] or "step" }, y = { label = names[#names] },
    layers = { earlier, tries, rejected, path, accepted },
  }
  return { panels = { panel }, shape = "large" }
end

---@param rows ergodic.Pull[] from the bottom
---@param title? string
---@return ergodic.Panel
local function pull_panel(rows, title)
  local shown = {}
  local top = #rows + 0.5
  local prior, bars = layers.lines(colours.orange, "prior sd"), layers.lines(colours.blue)
  local means = points(colours.blue, "posterior mean and sd", "o")
  layers.segment(layers.segment(prior, -1, 0.5, -1, top), 1, 0.5, 1, top)
  for index, row in ipairs(rows) do
    local spread = row.sd / row.prior_sd
    shown[index] = row.name
    add_point(means, row.pull, index)
    layers.segment(bars, row.pull - spread, index, row.pull + spread, index)
  end
  return {
    title = title, x = { label = "(value - prior mean) / prior sd" }, y = { names = shown },
    layers = { layers.segment(layers.lines(), 0, 0.5, 0, top), prior, bars, means },
  }
end

---Each parameter's posterior mean and standard deviation, in units of its prior's.
---@param fit ergodic.Fit
---@param names string[]
---@return ergodic.Figure
function joint.pulls(fit, names, settings)
  local pulls, rows = fit:pulls{ prior_mean = settings.prior_mean, prior_sd = settings.prior_sd }, {}
  for index = #names, 1, -1 do
    local row = pulls[names[index]]
    rows[#rows + 1] = row and row.pull and row or nil
  end
  if #rows == 0 then
    errors.raise("fit:plot: none of these parameters has a pull")
  end
  local title
  if not settings.file and #rows > (settings.height or TERMINAL_PULLS) then -- each needs a line of its own
    table.sort(rows, function(a, b) return math.abs(a.pull) < math.abs(b.pull) end)
    local count = settings.height or TERMINAL_PULLS
    title, rows = ("The largest %d pulls of %d"):format(count, #rows), tables.slice(rows, #rows - count + 1)
  end
  return { panels = { pull_panel(rows, title) }, shape = "large" }
end

---@param fit ergodic.Fit
---@param names string[]
---@return ergodic.Figure
function joint.correlations(fit, names)
  local upwards = {}
  for index, name in ipairs(names) do
    upwards[#names + 1 - index] = name
  end
  local layer = { style = "cells", cells = fit:correlation(names), x = {}, y = {}, colour = colours.blue }
  local panel = { title = "Posterior correlation", x = { names = names }, y = { names = upwards }, layers = { layer } }
  return { panels = { panel }, shape = "large" }
end

return joint
