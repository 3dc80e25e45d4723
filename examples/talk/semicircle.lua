-- Plain Monte Carlo: the mean of x^2 under the density sqrt(1 - x^2), which is 1/4, three ways.
-- Whatever the way, a hundred times the draws give a tenth of the error.
--
--   bin/ergodic examples/talk/semicircle.lua [figure.png]

local mc = require "ergodic"
local figure = ...
mc.seed(1)

local function semicircle(x) return math.sqrt(1 - x * x) end
local function square(x) return x * x end
local function uniform(n) return mc.uniform.draw(-1, 1, n) end
local function logweight(x) return math.log(semicircle(x)) end

local by_rejection = mc.rejection{ pdf = semicircle, lo = -1, hi = 1, max = 1 }
local by_inversion = mc.inversion{ pdf = semicircle, lo = -1, hi = 1 }

local ways = {
  { "rejection", function(n) return mc.integrate(square, by_rejection, { n = n }) end },
  { "inversion", function(n) return mc.integrate(square, by_inversion, { n = n }) end },
  { "importance", function(n) return mc.importance(square, uniform, { n = n, logweight = logweight }) end },
}

local sizes = { 100, 1000, 10000, 100000 }
local estimates, layers = {}, {}
for _, way in ipairs(ways) do
  local name, estimate = table.unpack(way)
  local errors = {}
  estimates[name] = {}
  for i, n in ipairs(sizes) do
    local result = estimate(n)
    print(("%-10s  n = %6d  %.4f +- %.4f"):format(name, n, result.mean, result.se))
    estimates[name][n], errors[i] = result, result.se
  end
  layers[#layers + 1] = { x = sizes, y = errors, style = "points", label = name }
end

layers[#layers + 1] = { curve = function(n) return 0.25 / math.sqrt(n) end, label = "0.25 / sqrt(n)" }
mc.plot(layers, { title = "The Monte Carlo error", xlabel = "draws", logx = true, logy = true, file = figure })

return estimates
