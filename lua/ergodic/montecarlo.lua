-- Monte Carlo without a Markov chain: independent draws, and averages over them.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local inversion = require "ergodic.montecarlo.inversion"
local options = require "ergodic.base.options"
local rejection = require "ergodic.montecarlo.rejection"
local rules = require "ergodic.montecarlo.rules"

local montecarlo = {}

---@alias ergodic.Sampler fun(n: integer): any[]

---@class ergodic.Estimate
---@field mean number
---@field se number the standard error of `mean`
---@field n integer
---@field seed integer
---@field ess? number the effective number of draws, from `mc.importance`
---@field pareto_k? number how heavy the tail of the weights is, from `mc.importance`

local CLOSURE = options.required(rules.closure)
local DRAWS = options.whole(2, rules.MOST_DRAWS, 10000)
local WANTED_RESULT = { g = "a finite number or a boolean", logweight = "a finite number or -math.huge" }

-- Above this Pareto k, no practical number of draws makes the estimate or its error reliable.
local HEAVY_TAIL = 0.7

---@param estimate ergodic.Estimate
---@return string
local function show(estimate)
  local digits = estimate.se > 0 and math.log(math.abs(estimate.mean) / estimate.se + 1, 10) // 1 + 3 or 15
  local text = ("%." .. math.floor(math.min(digits, 15)) .. "g +- %.2g from %d draws")
    :format(estimate.mean, estimate.se, estimate.n)
  if not estimate.ess then
    return text
  end
  text = ("%s (ess %.0f, pareto_k %.2f)"):format(text, estimate.ess, estimate.pareto_k)
  if estimate.pareto_k > HEAVY_TAIL then
    text = text .. "\nDo not trust it: a few draws carry the weight. Use a sampler with heavier tails."
  end
  return text
end

local Estimate = { __tostring = show }

---@param call string
---@param g any
---@param sampler any
---@param opts table
---@return ergodic.Estimate
local function average(call, g, sampler, opts)
  options.check_value(call, "g", g, CLOSURE)
  options.check_value(call, "sampler", sampler, CLOSURE)
  local seed = opts.seed or core.fresh_seed()
  local streams = core.streams(seed, "average")
  local draws = core.with_streams(streams, rules.draws, call, "sampler", sampler, opts.n)
  local estimate, culprit, position, result = core.with_streams(streams, core.average, draws, opts.n, g, opts.logweight)
  if culprit then
    errors.raise("%s: %s must return %s, got %s %s (draw %d, seed %d)", call, culprit, WANTED_RESULT[culprit],
      errors.describe(result), rules.place(rawget(draws, position)), position, seed)
  elseif not estimate then
    errors.raise("%s: logweight is -math.huge at all %d draws; the sampler misses the target", call, opts.n)
  end
  estimate.n, estimate.seed = opts.n, seed
  return setmetatable(estimate, Estimate)
end

---Makes a sampler that keeps each proposal with probability density / bound. The density need not
---be normalised. Seeing it above its bound is an error. Give one of three sets of options:
---
---- `pdf`, `lo`, `hi`, `max`: uniform proposals under a flat top. With arrays for `lo` and `hi`, each
---  draw is an array, a point of that box.
---- `pdf`, `proposal`, `envelope`: `proposal(n)` returns n draws of any kind, and `envelope(x)` is a
---  multiple of their density that is nowhere below `pdf(x)`.
---- `logpdf`, `proposal`, `logenvelope`: the same in logs.
---
---```lua
---local semicircle = mc.rejection { pdf = function(x) return math.sqrt(1 - x * x) end, lo = -1, hi = 1, max = 1 }
---local draws = semicircle(1000)
---```
---@param opts table
---@return ergodic.Sampler
function montecarlo.rejection(opts)
  return rejection(opts)
end

---Makes a sampler that inverts a cdf numerically. It tabulates once, to about 1e-10 in probability,
---and never calls the function again.
---
---- `pdf` or `cdf`: a function of a number; neither need be normalised. A cdf may jump.
---- `lo` (-math.huge), `hi` (math.huge): draws are conditional on lo < x <= hi.
---- `peaks`: an array of places where `pdf` has peaks, for any too narrow for its search to meet.
---
---```lua
---local semicircle = mc.inversion { pdf = function(x) return math.sqrt(1 - x * x) end, lo = -1, hi = 1 }
---local draws = semicircle(1000)
---```
---@param opts table
---@return ergodic.Sampler
function montecarlo.inversion(opts)
  return inversion(opts)
end

---Estimates the mean of `g` over independent draws. Returns `mean`, its standard error `se`, `n`
---and `seed`. `g` returns a number, or a boolean for a probability.
---
---- `n` (10000): the number of draws.
---- `seed` (from the current stream).
---
---```lua
---local area = mc.integrate(math.sqrt, function(n) return mc.uniform.draw(0, 1, n) end, { n = 1000 })
---print(area.mean, area.se)
---```
---@param g fun(x: any): number|boolean
---@param sampler ergodic.Sampler
---@param opts? table
---@return ergodic.Estimate
function montecarlo.integrate(g, sampler, opts)
  local call = "mc.integrate"
  return average(call, g, sampler, options.check(call, opts, { n = DRAWS, seed = options.seed }))
end

---Estimates the mean of `g` under a target, from weighted draws of another distribution. Returns the
---self-normalised `mean`, its `se`, the effective number of draws `ess`, `pareto_k`, `n` and `seed`.
---With `pareto_k` above 0.7, trust neither `mean` nor `se`.
---
---- `logweight`: a function giving log target(x) - log sampler's density(x), up to a constant.
---- `n` (10000): the number of draws.
---- `seed` (from the current stream).
---
---```lua
---local function logweight(x) return -x * x / 2 - mc.cauchy.logpdf(x, 0, 1) end
---print(mc.importance(math.abs, function(n) return mc.cauchy.draw(0, 1, n) end, { logweight = logweight }))
---```
---@param g fun(x: any): number|boolean
---@param sampler ergodic.Sampler
---@param opts table
---@return ergodic.Estimate
function montecarlo.importance(g, sampler, opts)
  local call = "mc.importance"
  return average(call, g, sampler, options.check(call, opts, { n = DRAWS, seed = options.seed, logweight = CLOSURE }))
end

return montecarlo
