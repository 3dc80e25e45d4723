-- The Kolmogorov-Smirnov test of a sampler against a cdf.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local sampler = require "ergodic.expect.iid.sampler"

---@param values table
local function read(values)
  return core.iid_sample(values, -math.huge, math.huge)
end

---Names the plainest way in which the draws differ, from the cdf at their quartiles.
---@param result table
---@param cdf fun(x: number): number
---@return string
local function diagnose(result, cdf)
  local q25, q75 = result.octiles[2], result.octiles[6]
  if q25 > -math.huge and q75 < math.huge and q25 < q75 then
    local lower, upper = cdf(q25) - 0.25, cdf(q75) - 0.75
    local shift, stretch = (upper + lower) / 2, (upper - lower) / 2
    if math.abs(shift) >= math.max(math.abs(stretch), result.distance / 3) then
      return shift > 0 and "the draws are too high" or "the draws are too low"
    elseif math.abs(stretch) >= result.distance / 3 then
      return stretch > 0 and "the draws are too wide" or "the draws are too narrow"
    end
  end
  return "the draws do not follow the cdf"
end

---Eight bins that hold equal shares of the draws; nil if ties or infinities leave none such.
---@param octiles number[]
---@param cdf fun(x: number): number
---@return table?
local function picture(octiles, cdf)
  local labels, expected, observed = {}, {}, {}
  local edge, below = -math.huge, 0
  for bin = 1, #octiles + 1 do
    local x = octiles[bin]
    if x and not (x > edge and x < math.huge) then
      return nil
    end
    local up_to = x and cdf(x) or 1
    labels[bin] = x and ("< %.3g"):format(x) or (">= %.3g"):format(edge)
    expected[bin], observed[bin] = math.max(0, up_to - below), 1 / (#octiles + 1)
    edge, below = x, up_to
  end
  return { statistic = "the draws", labels = labels, expected = expected, observed = observed }
end

---@param call string
---@param result table
---@param cdf fun(x: number): number
local function refuse_bad_cdf(call, result, cdf)
  if result.finding == "not a probability" then
    errors.raise("%s: cdf must return a number from 0 to 1, but at the draw %s it returned %s", call, result.x,
      errors.describe(cdf(result.x)))
  elseif result.finding == "decreasing" then
    errors.raise("%s: cdf must never decrease, but it falls to %g at %g; is it a density or an upper tail?", call,
      result.expected, result.x)
  end
end

---@param call string
---@param draw any
---@param cdf any
---@param given any
---@return ergodic.Report
return function(call, draw, cdf, given)
  options.check_value(call, "cdf", cdf, sampler.closure)
  local test = sampler.new(call, "iid KS test", draw, given)

  local function look(n)
    local sample, values, position = test:draw(n, read)
    if not sample then
      return sampler.impossible(values, position)
    end
    local result = test:seeded(core.ks_test, sample, cdf)
    refuse_bad_cdf(call, result, cdf)
    if result.finding == "impossible" then
      local beyond = result.expected == 0 and "below" or "above"
      return { p_value = 0, headline = ("the sampler returned %s, %s the cdf's support"):format(result.x, beyond) }
    end
    local gap = ("%.4g%% of %d draws are below %.6g, where the cdf gives %.4g%% (distance %.3g)"):format(
      100 * result.observed, n, result.x, 100 * result.expected, result.distance)
    return {
      p_value = result.p_value, distance = result.distance, details = { gap },
      headline = test:seeded(diagnose, result, cdf), picture = test:seeded(picture, result.octiles, cdf),
    }
  end

  return test:decide("distance", look, "the draws agree with the cdf")
end
