-- Sampling by numerical inversion of a density or a cdf.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local rules = require "ergodic.montecarlo.rules"

local huge, type = math.huge, type

local CALL = "mc.inversion"
local FARTHEST, NEGLIGIBLE_TAIL, ROUNDING, MOST_PEAKS = 1e100, 1e-10, 1e-12, 10000

---@param value any
---@return boolean
local function is_end(value)
  return type(value) == "number" and value == value
end

---@param value any
---@return boolean
local function are_peaks(value)
  if type(value) ~= "table" or rawlen(value) > MOST_PEAKS then
    return false
  end
  for i = 1, rawlen(value) do
    if not rules.finite.accepts(rawget(value, i)) then
      return false
    end
  end
  return true
end

local OPTIONS = {
  pdf = rules.closure, cdf = rules.closure,
  lo = options.rule("a number", is_end, -huge), hi = options.rule("a number", is_end, huge),
  peaks = options.rule(("an array of at most %d finite numbers"):format(MOST_PEAKS), are_peaks, {}),
}

local FAULTS = {
  empty = "%s shows no probability between lo and hi; bring them closer to where it lies, or give peaks",
  falls = "%s must never decrease, but it does near %g",
  diverges = "%s is too concentrated near %g to integrate; if its integral is finite, give cdf instead",
  irregular = "%s is too irregular to tabulate, for instance near %g",
}

---@param pdf function
---@param width number
---@return fun(x: number): number
local function checked_pdf(pdf, width)
  local highest = 0
  return function(x)
    local density = pdf(x)
    if density ~= density then -- perhaps 0 / 0 at one point, as in sin(x) / x
      density = pdf(x + 1e-14 * math.max(math.abs(x), math.min(width, 1)))
    end
    if not (type(density) == "number" and density >= -ROUNDING * highest) then
      errors.raise("%s: pdf must return a number, at least 0, got %s at %s", CALL, errors.describe(density), x)
    end
    if density < 0 or density == huge then -- a pole has no mass of its own
      return 0
    elseif density > highest then
      highest = density
    end
    return density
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

---Where an infinite range is cut: far out, but short of where the formula overflows, as x^5 * exp(-x) does.
---@param f function
---@param from number
---@param direction 1|-1
---@return number
local function far_end(f, from, direction)
  local distance = FARTHEST
  while from + direction * distance / 2 ~= from and distance > 1 / FARTHEST do
    local value = f(from + direction * distance)
    if type(value) ~= "number" or math.abs(value) < huge then
      break
    end
    distance = distance / 2
  end
  return from + direction * distance
end

---@param opts table
---@return number lo
---@return number hi
local function finite_range(opts)
  local f, lo, hi = opts.pdf or opts.cdf, opts.lo + 0.0, opts.hi + 0.0
  local middle = math.abs(lo) < huge and lo or math.abs(hi) < huge and hi or 0.0
  lo = lo == -huge and far_end(f, middle, -1) or lo
  hi = hi == huge and far_end(f, middle, 1) or hi
  rules.interval(CALL, lo, hi)
  return lo, hi
end

---Raises unless the mass beyond a cut is negligible.
---@param curve fun(x: number): number
---@param name "pdf"|"cdf"
---@param cut number
---@param inwards number the way to the other end
---@param mass number
local function check_tail(curve, name, cut, inwards, mass)
  local tail = name == "pdf" and curve(cut) * inwards or curve(cut) - curve(cut + inwards / 16)
  if math.abs(tail) > NEGLIGIBLE_TAIL * mass then
    errors.raise("%s: %s has not levelled off at %g, the farthest that it can be read; give finite lo and hi",
      CALL, name, cut)
  end
end

---@param given any
---@return ergodic.Sampler
return function(given)
  local opts = options.check(CALL, given, OPTIONS)
  if (opts.pdf == nil) == (opts.cdf == nil) then
    errors.raise("%s: give either pdf or cdf", CALL)
  end
  local name, lo, hi = opts.pdf and "pdf" or "cdf", finite_range(opts)
  local curve = opts.pdf and checked_pdf(opts.pdf, hi - lo) or checked_cdf(opts.cdf)
  local inverse, mass_or_fault, where = core.tabulate(curve, opts.cdf ~= nil, lo, hi, opts.peaks)
  if not inverse then
    errors.raise("%s: " .. FAULTS[mass_or_fault], CALL, name, where)
  end
  if opts.lo == -huge then
    check_tail(curve, name, lo, hi - lo, mass_or_fault)
  end
  if opts.hi == huge then
    check_tail(curve, name, hi, lo - hi, mass_or_fault)
  end
  return function(n)
    return inverse:draw(rules.count(CALL, n))
  end
end
