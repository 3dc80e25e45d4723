-- Sampling by numerical inversion of a density or a cdf.

local core = require "ergodic.core"
local errors = require "ergodic.errors"
local options = require "ergodic.options"
local rules = require "ergodic.montecarlo.rules"

local huge, type = math.huge, type

local CALL = "mc.inversion"
local OPTIONS = { pdf = rules.closure, cdf = rules.closure, lo = options.anything, hi = options.anything }

local FAULTS = {
  empty = "%s shows no probability between lo and hi; bring them closer to where it lies",
  falls = "%s must never decrease, but it does near %g",
  diverges = "%s is too concentrated near %g to integrate; if its integral is finite, give cdf instead",
  irregular = "%s is too irregular to tabulate, for instance near %g",
}

---@param pdf function
---@param width number
---@return fun(x: number): number
local function checked_pdf(pdf, width)
  return function(x)
    local density = pdf(x)
    if density ~= density then -- perhaps 0 / 0 at one point, as in sin(x) / x
      density = pdf(x + width * 1e-14)
    end
    if not (type(density) == "number" and density >= 0) then
      errors.raise("%s: pdf must return a number, at least 0, got %s at %s", CALL, errors.describe(density), x)
    end
    return density < huge and density or 0 -- a pole has no mass of its own
  end
end

---@param cdf function
---@return fun(x: number): number
local function checked_cdf(cdf)
  return function(x)
    local value = cdf(x)
    if not rules.finite.accepts(value) then
      errors.raise("%s: cdf must return a finite number, got %s at %s", CALL, errors.describe(value), x)
    end
    return value
  end
end

---@param given any
---@return ergodic.Sampler
return function(given)
  local opts = options.check(CALL, given, OPTIONS)
  if (opts.pdf == nil) == (opts.cdf == nil) then
    errors.raise("%s: give either pdf or cdf", CALL)
  end
  rules.interval(CALL, opts.lo, opts.hi)
  local curve = opts.pdf and checked_pdf(opts.pdf, opts.hi - opts.lo) or checked_cdf(opts.cdf)
  local inverse, fault, where = core.tabulate(curve, opts.cdf ~= nil, opts.lo, opts.hi)
  if not inverse then
    errors.raise("%s: " .. FAULTS[fault], CALL, opts.pdf and "pdf" or "cdf", where)
  end
  return function(n)
    return inverse:draw(rules.count(CALL, n))
  end
end
