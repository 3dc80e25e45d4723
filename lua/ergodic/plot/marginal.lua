-- Panels about one parameter: its trace, histogram, ranks and autocorrelation.

local colours = require "ergodic.plot.colours"
local core = require "ergodic.core"
local diagnostics = require "ergodic.diagnostics"
local layers = require "ergodic.plot.layers"

local marginal = {}

local RANK_BINS = 20

marginal.CHAINS_IN_KEY = 6

---@class ergodic.Marginal
---@field fit ergodic.Fit
---@field name string
---@field chains ergodic.Series[]
---@field sample number[] some of the draws, sorted

---@param fit ergodic.Fit
---@param name string
---@return ergodic.Series[]
function marginal.chains(fit, name)
  local chains, column = {}, fit:column(name, "fit:plot")
  for index = 1, #fit.chains do
    chains[index] = core.series(fit:chain_draws(index), column)
  end
  return chains
end

---@param fit ergodic.Fit
---@param name string
---@return ergodic.Marginal
function marginal.of(fit, name)
  local chains = marginal.chains(fit, name)
  return { fit = fit, name = name, chains = chains, sample = layers.sorted_sample(chains) }
end

---@param fit ergodic.Fit
---@param index integer
---@return string?
local function chain_label(fit, index)
  local has_key = #fit.chains > 1 and #fit.chains <= marginal.CHAINS_IN_KEY
  return has_key and "chain " .. (fit.chains[index].id or index) or nil
end

---@param self ergodic.Marginal
---@param parts integer how many stretches of each chain to show, by their extremes
---@return ergodic.Panel
function marginal.trace(self, parts)
  local lines = {}
  for index, chain in ipairs(self.chains) do
    lines[index] = layers.lines(colours.series(index), chain_label(self.fit, index))
    lines[index].x, lines[index].y = chain:envelope(parts)
  end
  return { title = self.name, x = { label = "draw" }, layers = lines }
end

---The density that sorted draws imply at a point, from the spacing of the nearest ones.
---@param sorted number[]
---@return fun(x: number): number
local function spacing_density(sorted)
  return function(x)
    local below, above = 0, #sorted + 1
    while above - below > 1 do
      local middle = (below + above) // 2
      if sorted[middle] <= x then
        below = middle
      else
        above = middle
      end
    end
    local reach = math.max(#sorted // 100, math.min(#sorted // 10, below // 2, (#sorted - below) // 2), 1)
    local first, last = math.max(1, below - reach), math.min(#sorted, above + reach)
    local is_inside = below > 0 and above <= #sorted
    return is_inside and (last - first) / #sorted / (sorted[last] - sorted[first]) or 0
  end
end

---The prior's density over a histogram's bins, estimated from the model's `genprior`.
---@param self ergodic.Marginal
---@param edges number[]
---@return ergodic.Layer?
local function simulated_prior(self, edges)
  local number = self.fit:column(self.name) - #self.fit.sampler
  local prior = number >= 1 and number <= self.fit.parameters and self.fit:prior()
  if not prior then
    return nil
  end
  local draws = marginal.chains(prior, self.name)
  local sorted = layers.sorted_sample(draws)
  if #sorted == 0 or sorted[1] == sorted[#sorted] then
    return nil
  elseif self.fit.discrete[self.name] then
    return layers.steps(edges, layers.density(draws, edges), colours.orange, "prior")
  end
  return layers.curve(spacing_density(sorted), layers.grid(edges[1], edges[#edges], 24), colours.orange, "prior")
end

---@param self ergodic.Marginal
---@param bins? integer
---@param prior? boolean|fun(x: number): number a density; by default it is estimated, and false leaves it out
---@return ergodic.Panel
function marginal.histogram(self, bins, prior)
  local edges = layers.edges(self.chains, bins, self.sample)
  local density, outside = layers.density(self.chains, edges)
  local over
  if type(prior) == "function" then
    over = layers.curve(prior, layers.grid(edges[1], edges[#edges], layers.CURVE_PARTS), colours.orange, "prior")
  elseif prior ~= false then
    over = simulated_prior(self, edges)
  end
  return {
    title = self.name,
    x = { label = outside >= 0.001 and ("%.1f%% of the draws lie outside"):format(100 * outside) or nil },
    y = { hidden = true, from_zero = true },
    layers = { layers.bars(edges, density, colours.blue, over and "posterior"), over },
  }
end

---Edges that put about equal shares of the draws in each bin. Tied draws share a bin.
---@param sample number[]
---@param bins integer
---@return number[]
local function rank_edges(sample, bins)
  local edges, previous = { -math.huge }, sample[1]
  for bin = 1, bins - 1 do
    local value = sample[#sample * bin // bins + 1]
    if value ~= previous then
      edges[#edges + 1], previous = value, value
    end
  end
  edges[#edges + 1] = math.huge
  return edges
end

---Each chain's share of each range of ranks, over its share of all draws: 1 everywhere if the chains agree.
---@param self ergodic.Marginal
---@param bins? integer
---@return ergodic.Panel
function marginal.rank(self, bins)
  local edges = rank_edges(self.sample, bins or RANK_BINS)
  local pooled, size = layers.counts(self.chains, edges), layers.size(self.chains)
  local ranks = { 0 }
  for bin, count in ipairs(pooled) do
    ranks[bin + 1] = ranks[bin] + count / size
  end
  local lines = { layers.segment(layers.lines(), 0, 1, 1, 1) }
  for index, chain in ipairs(self.chains) do
    local ratios = chain:counts(edges)
    for bin, count in ipairs(ratios) do
      ratios[bin] = count / #chain / (pooled[bin] / size)
    end
    lines[index + 1] = layers.steps(ranks, ratios, colours.series(index), chain_label(self.fit, index))
  end
  return { title = self.name, x = { label = "rank among all draws" }, y = { from_zero = true }, layers = lines }
end

---@param self ergodic.Marginal
---@param lags integer
---@return ergodic.Panel
function marginal.autocorrelation(self, lags)
  local lines = { layers.segment(layers.lines(), 0, 0, math.min(lags, #self.chains[1] - 1), 0) }
  for index, chain in ipairs(self.chains) do
    local line = layers.lines(colours.series(index), chain_label(self.fit, index))
    local low, high = layers.extremes({ chain })
    if low < high and chain:counts({ low, high })[1] == #chain then -- otherwise it is undefined
      line.y = diagnostics.autocorrelation(chain:thin(#chain), math.min(lags, #chain - 1))
      table.insert(line.y, 1, 1)
      line.x = layers.grid(0, #line.y - 1, #line.y - 1)
    end
    lines[index + 1] = line
  end
  return { title = self.name, x = { label = "lag" }, layers = lines }
end

return marginal
