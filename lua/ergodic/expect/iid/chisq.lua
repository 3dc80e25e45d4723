-- The chi-square test of a sampler of whole numbers against their probabilities.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local sampler = require "ergodic.expect.iid.sampler"

local MOST_CELLS = 10000000
local SUM_TOLERANCE = 1.5e-8
local DEFAULT_DRAWS = 1000
local DRAWS_PER_CELL = 5
local PICTURE_BINS = 12

---Returns a copy of `prob`, and the number of equally likely cells that it is worth.
---@param call string
---@param prob any
---@return number[]
---@return number
local function check_probabilities(call, prob)
  options.check_value(call, "prob", prob, options.required(options.typed("table")))
  if rawget(prob, 0) ~= nil then
    errors.raise("%s: prob starts at index 1, which is the probability of the value `first`", call)
  elseif rawlen(prob) > MOST_CELLS then
    errors.raise("%s: prob must have at most %d cells, got %d", call, MOST_CELLS, rawlen(prob))
  end
  local copy, sum, squares = {}, 0, 0
  for cell = 1, rawlen(prob) do
    local value = rawget(prob, cell)
    if type(value) ~= "number" or not (value >= 0 and value <= 1 + SUM_TOLERANCE) then
      errors.raise("%s: prob[%d] must be a probability, got %s", call, cell, errors.describe(value))
    end
    copy[cell], sum, squares = value, sum + value, squares + value * value
  end
  if math.abs(sum - 1) > SUM_TOLERANCE then
    errors.raise("%s: prob must sum to 1, but sums to %.10g", call, sum)
  end
  return copy, 1 / squares
end

---A bar for each cell, or for runs of cells if there are many.
---@param counts number[]
---@param n integer
---@param prob number[]
---@param first integer
---@return table
local function picture(counts, n, prob, first)
  local labels, expected, observed = {}, {}, {}
  local least = #prob > PICTURE_BINS and 1 / PICTURE_BINS or 0
  local start, share, count = 1, 0, 0
  for cell = 1, #prob do
    share, count = share + prob[cell], count + counts[cell]
    if share >= least or cell == #prob then
      local bin, from, to = #labels + 1, first + start - 1, first + cell - 1
      labels[bin] = from == to and tostring(to) or ("%d to %d"):format(from, to)
      expected[bin], observed[bin] = share, count / n
      start, share, count = cell + 1, 0, 0
    end
  end
  return { statistic = "the draws", labels = labels, expected = expected, observed = observed }
end

---@param result table
---@param n integer
---@param prob number[]
---@param first integer
---@return table
local function describe(result, n, prob, first)
  local value, expected = first + result.worst - 1, n * prob[result.worst]
  local count, below_cut = result.counts[result.worst], 0
  for cell = 1, result.cut do
    below_cut = below_cut + prob[cell]
  end
  return {
    p_value = result.p_value,
    statistic = ("value %d"):format(value),
    headline = ("the counts do not match prob; the value %d is too %s"):format(value,
      count > expected and "common" or "rare"),
    picture = picture(result.counts, n, prob, first),
    details = {
      ("the value %d came up %d times in %d, where %.4g are expected"):format(value, count, n, expected),
      ("%.4g%% of the draws are at most %d, where %.4g%% are expected"):format(
        100 * math.max(0, below_cut + result.excess), first + result.cut - 1, 100 * below_cut),
      ("chi-square is %.4g on %d degrees of freedom"):format(result.chi_square, result.freedom),
    },
  }
end

---@param call string
---@param draw any
---@param given_prob any
---@param given any
---@return ergodic.Report
return function(call, draw, given_prob, given)
  local prob, cells = check_probabilities(call, given_prob)
  -- With fewer draws, pooling would hide a fault that alternates between neighbouring cells.
  local enough = math.min(math.max(DEFAULT_DRAWS, math.ceil(DRAWS_PER_CELL * cells)), MOST_CELLS)
  local test = sampler.new(call, "iid chi-square test", draw, given, {
    first = options.whole(-(1 << 52), 1 << 52, 0),
    n = options.whole(1, 100000000, enough),
  })
  local first, last = test.opts.first, test.opts.first + #prob - 1

  local function look(n)
    local sample, values, position = test:draw(n, function(array) return core.iid_sample(array, first, last) end)
    if not sample then
      return sampler.impossible(values, position, ("outside the cells, %d to %d"):format(first, last))
    end
    local result, impossible = test:seeded(core.cells_test, sample, prob, first)
    if not result then
      return sampler.impossible(values, impossible, "which has probability 0")
    end
    return describe(result, n, prob, first)
  end

  return test:decide("counts", look, "the counts agree with prob")
end
