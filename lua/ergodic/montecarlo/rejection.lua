-- Rejection sampling, under a flat top or under an envelope.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local rules = require "ergodic.montecarlo.rules"

local uniform, huge = core.distributions.uniform.draw, math.huge

local CALL = "mc.rejection"
local OPTIONS = {
  pdf = rules.closure, logpdf = rules.closure,
  lo = options.anything, hi = options.anything, max = options.between(0, huge),
  proposal = rules.closure, envelope = rules.closure, logenvelope = rules.closure,
}

local BATCH = 2048
local MOST_REJECTIONS = 10000000

---Proposes uniformly on an interval, or on a box if the ends are arrays.
---@param lo any
---@param hi any
---@return fun(n: integer): any[]
local function uniform_proposal(lo, hi)
  if type(lo) ~= "table" or type(hi) ~= "table" then
    rules.interval(CALL, lo, hi)
    return function(n) return uniform(lo, hi, n) end
  elseif rawlen(lo) ~= rawlen(hi) or rawlen(lo) == 0 then
    errors.raise("%s: as arrays, lo and hi must have the same length, of 1 or more", CALL)
  end
  local corner, opposite = {}, {}
  for i = 1, rawlen(lo) do
    corner[i], opposite[i] = rawget(lo, i), rawget(hi, i)
    rules.interval(CALL, corner[i], opposite[i])
  end
  return function(n)
    local points = {}
    for i = 1, n do
      points[i] = uniform(corner, opposite)
    end
    return points
  end
end

---Raises unless the given options are one of the three sets that make sense.
---@param opts table
local function check_combination(opts)
  local given = {}
  for _, name in ipairs { "pdf", "logpdf", "lo", "hi", "max", "proposal", "envelope", "logenvelope" } do
    given[#given + 1] = opts[name] ~= nil and name or nil
  end
  local names = table.concat(given, ", ")
  if names ~= "pdf, lo, hi, max" and names ~= "pdf, proposal, envelope" and names ~= "logpdf, proposal, logenvelope"
  then
    errors.raise("%s: give { pdf, lo, hi, max }, { pdf, proposal, envelope } or { logpdf, proposal, logenvelope }; "
      .. "got { %s }", CALL, names)
  end
end

---Says what is wrong with the density or its bound at x.
---@param opts table
---@param x any
---@param density any
---@param top any
local function refuse_heights(opts, x, density, top)
  local name = opts.pdf and "pdf" or "logpdf"
  local top_name = opts.max and "max" or opts.envelope and "envelope" or "logenvelope"
  local least, wants = opts.pdf and 0 or -huge, opts.pdf and "a number, at least 0" or "a number"
  if not (type(density) == "number" and density >= least) then
    errors.raise("%s: %s must return %s, got %s %s", CALL, name, wants, errors.describe(density), rules.place(x))
  elseif not (type(top) == "number" and top < huge) then
    errors.raise("%s: %s must return a finite number, got %s %s", CALL, top_name, errors.describe(top), rules.place(x))
  end
  errors.raise("%s: %s is %s %s, above %s, which is %s; the draws would be wrong",
    CALL, name, density, rules.place(x), top_name, top)
end

---@param given any
---@return ergodic.Sampler
return function(given)
  local opts = options.check(CALL, given, OPTIONS)
  check_combination(opts)
  local proposal = opts.proposal or uniform_proposal(opts.lo, opts.hi)
  local target, bound = opts.pdf or opts.logpdf, opts.max or opts.envelope or opts.logenvelope
  return function(n)
    n = rules.count(CALL, n)
    local draws, count, in_vain = {}, 0, 0
    while count < n do
      local size = math.min(BATCH, math.max(n - count + 1, in_vain))
      local points = rules.draws(CALL, "proposal", proposal, size)
      local reached, x, density, top = core.sift(points, draws, n, target, bound, opts.logpdf ~= nil)
      if not reached then
        refuse_heights(opts, x, density, top)
      end
      count, in_vain = reached, reached > count and 0 or in_vain + size
      if in_vain > MOST_REJECTIONS then
        errors.raise("%s: none of %d proposals in a row was accepted; the density is 0 where they fall, "
          .. "or far below its bound", CALL, MOST_REJECTIONS)
      end
    end
    return draws
  end
end
