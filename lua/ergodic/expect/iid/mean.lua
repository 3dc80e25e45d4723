-- The test of a sampler's mean.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local patience = require "ergodic.expect.patience"
local sampler = require "ergodic.expect.iid.sampler"

local MOST_GROWN_LOOK = 4000000

local GUARANTEES = {
  exact = "the level is exact, because the draws have bounds",
  approximate = "the level is approximate: it assumes no rare values far beyond those seen; `bounds` makes it exact",
}

local BOUNDS = options.rule("{ lo, hi } with lo below hi", function(value)
  return type(value) == "table" and rawlen(value) == 2 and type(value[1]) == "number"
    and type(value[2]) == "number" and value[1] < value[2]
end)

---@param opts table
---@param look integer
---@return integer
local function look_size(opts, look)
  local second = opts.n * opts.incn
  return look == 1 and opts.n or math.ceil(math.min(second * 2 ^ (look - 2), math.max(second, MOST_GROWN_LOOK)))
end

---@param result table
---@param opts table
---@param look integer
---@param exact boolean
---@return "pass"|"fail"|"untested"|"continue"
local function judge(result, opts, look, exact)
  if result.p_value <= opts.level then
    return "fail"
  end
  -- A constant sample says nothing of rare values, unless bounds limit them and it is on the mean.
  local informative = result.varied or (exact and result.suspicion == 1)
  local decision = patience.judge(opts, look, informative and result.suspicion or 0)
  return decision == "undecided" and "untested" or decision --[[@as "pass"|"continue"]]
end

---@param verdict string
---@param result table
---@param mean number
---@param guarantee string
---@return table
local function describe(verdict, result, mean, guarantee)
  local observed = mean + result.difference
  local gap = ("too %s by %.3g"):format(result.difference > 0 and "high" or "low", math.abs(result.difference))
  local headline = ("the draws agree with a mean of %.6g"):format(mean)
  if verdict == "fail" then
    headline = "the mean is " .. gap
  elseif verdict == "untested" and not result.varied then
    headline = ("every draw was %.6g, so a rare other value cannot be ruled out"):format(observed)
  elseif verdict == "untested" then
    headline = ("the mean looks %s, but rare values could explain that; raise n or give tight bounds"):format(gap)
  end
  return {
    verdict = verdict, headline = headline, p_value = result.p_value,
    mean = observed, se = result.se, guarantee = guarantee,
    details = {
      ("the draws average %.6g with standard error %.2g, against %.6g"):format(observed, result.se, mean),
      GUARANTEES[guarantee],
    },
  }
end

---@param call string
---@param draw any
---@param mean any
---@param given any
---@return ergodic.Report
return function(call, draw, mean, given)
  options.check_value(call, "mean", mean, options.required(options.between(-math.huge, math.huge)))
  local test = sampler.new(call, "iid mean test", draw, given, { bounds = BOUNDS })
  local lo, hi = table.unpack(test.opts.bounds or { -math.huge, math.huge }, 1, 2)
  if mean < lo or mean > hi then
    errors.raise("%s: mean must lie within bounds, %s to %s, got %s", call, lo, hi, mean)
  end
  local exact = lo > -math.huge and hi < math.huge
  local evidence = core.mean_test(mean, lo, hi)

  local finding
  for look = 1, test.opts.maxseqsteps do
    local n = look_size(test.opts, look)
    local added, values, position = test:draw(n, function(array) return evidence:add(array) end)
    if not added then
      local reason = test.opts.bounds and ("outside the bounds, %s to %s"):format(lo, hi) or "so there is no mean"
      finding = sampler.impossible(values, position, reason)
      finding.verdict = "fail"
      break
    end
    local result = evidence:result()
    local verdict = judge(result, test.opts, look, exact)
    if verdict ~= "continue" then
      finding = describe(verdict, result, mean, exact and "exact" or "approximate")
      break
    end
  end
  finding.statistic = "mean"
  return test:report(finding)
end
