-- A statistic's distribution after the steps beside the right one.

local core = require "ergodic.core"

local picture = {}

local sum, normal = core.distributions.sum, core.distributions.normal

local BARS, BAR_WIDTH = 8, 40

---@class ergodic.Histogram bin 2i - 1 lies below cut i, bin 2i is that cut, the last is for absent values
---@field cuts number[] at evenly spaced normal deviates
---@field expected number[]
---@field observed number[]

---@class ergodic.Picture
---@field statistic string
---@field labels string[] one per bar
---@field expected number[] each bar's share under a correct sampler
---@field observed number[] its share after the steps

---@class ergodic.Bar
---@field low number exclusive
---@field high number inclusive
---@field expected number
---@field observed number
---@field loose number how much of the two lies below `high`

---Merges bins into bars of about equal expected share, and never splits a value.
---@param histogram ergodic.Histogram
---@return ergodic.Bar[]
local function make_bars(histogram)
  local total, filled, bars = sum(histogram.expected), 0, {}
  local bar = { low = -math.huge, expected = 0, observed = 0, loose = 0 }
  for i, cut in ipairs(histogram.cuts) do
    local earlier = bar.expected + bar.observed
    local expected = (histogram.expected[2 * i - 1] + histogram.expected[2 * i]) / total
    local observed = (histogram.observed[2 * i - 1] + histogram.observed[2 * i]) / total
    if expected + observed > 0 then
      bar.high, bar.loose = cut, earlier + histogram.expected[2 * i - 1] + histogram.observed[2 * i - 1]
      bar.expected, bar.observed, filled = bar.expected + expected, bar.observed + observed, filled + expected
    end
    local full = bar.expected >= 0.85 / BARS and (filled <= 1 - 0.5 / BARS or bar.loose == 0)
    if full or (i == #histogram.cuts and bar.high) then
      bars[#bars + 1] = bar
      bar = { low = bar.high, expected = 0, observed = 0, loose = 0 }
    end
  end
  return bars
end

---The fewest digits that tell the bars' ends apart.
---@param bars ergodic.Bar[]
---@return string
local function number_format(bars)
  for digits = 3, 16 do
    local format, distinct = "%." .. digits .. "g", true
    for _, bar in ipairs(bars) do
      distinct = distinct and format:format(bar.low) ~= format:format(bar.high)
    end
    if distinct then
      return format
    end
  end
  return "%.17g"
end

---@param bar ergodic.Bar
---@param format string
---@param last boolean
---@return string
local function label(bar, format, last)
  if bar.loose == 0 then
    return format:format(bar.high)
  elseif last and bar.low > -math.huge then
    return "above " .. format:format(bar.low)
  end
  return "up to " .. format:format(bar.high)
end

---@param histogram ergodic.Histogram
---@return number observed the share of states that lack the statistic
---@return number expected
function picture.absent_shares(histogram)
  local total, absent = sum(histogram.expected), #histogram.expected
  return histogram.observed[absent] / total, histogram.expected[absent] / total
end

---@param statistic string
---@param histogram ergodic.Histogram
---@return ergodic.Picture
function picture.new(statistic, histogram)
  local result = { statistic = statistic, labels = {}, expected = {}, observed = {} }
  local bars = make_bars(histogram)
  local format = number_format(bars)
  for i, bar in ipairs(bars) do
    result.labels[i] = label(bar, format, i == #bars)
    result.expected[i], result.observed[i] = bar.expected, bar.observed
  end
  local observed, expected = picture.absent_shares(histogram)
  if observed + expected > 0 then
    table.insert(result.labels, "absent")
    table.insert(result.expected, expected)
    table.insert(result.observed, observed)
  end
  return result
end

---Text bars for the observed shares, each with a mark at the expected one.
---@param data ergodic.Picture
---@return string[]
function picture.lines(data)
  local widest, tallest = 0, 0
  for i, text in ipairs(data.labels) do
    widest, tallest = math.max(widest, #text), math.max(tallest, data.expected[i], data.observed[i])
  end
  local lines = { ("%s expected observed"):format((" "):rep(widest)) }
  for i, text in ipairs(data.labels) do
    local length = math.floor(BAR_WIDTH * data.observed[i] / tallest + 0.5)
    local mark = math.floor(BAR_WIDTH * data.expected[i] / tallest + 0.5)
    local before = ("#"):rep(math.min(length, mark)) .. (" "):rep(mark - length)
    lines[i + 1] = ("%s%s %7.1f%% %7.1f%%  %s|%s"):format((" "):rep(widest - #text), text,
      100 * data.expected[i], 100 * data.observed[i], before, ("#"):rep(length - mark))
  end
  return lines
end

---The observed distribution's shift and width, on the scale on which the expected one is standard
---normal: a weighted line through the two distribution functions' normal deviates.
---@param histogram ergodic.Histogram
---@return number shift in standard deviations
---@return number width as a factor
function picture.shift_and_width(histogram)
  local bins = #histogram.expected - 1
  local expected_total = sum(histogram.expected) - histogram.expected[bins + 1]
  local observed_total = sum(histogram.observed) - histogram.observed[bins + 1]
  local expected, observed = 0, 0
  local weights, sum_x, sum_y, sum_xx, sum_xy = 0, 0, 0, 0, 0
  for bin = 1, bins do
    expected, observed = expected + histogram.expected[bin], observed + histogram.observed[bin]
    local more_to_come = expected + observed < expected_total + observed_total - 0.01
    if histogram.expected[bin] + histogram.observed[bin] > 0 and more_to_come then
      local x = normal.quantile((expected + 0.5) / (expected_total + 1), 0, 1)
      local y = normal.quantile((observed + 0.5) / (observed_total + 1), 0, 1)
      local weight = math.exp(-0.7 * math.max(x * x, y * y))
      weights, sum_x, sum_y = weights + weight, sum_x + weight * x, sum_y + weight * y
      sum_xx, sum_xy = sum_xx + weight * x * x, sum_xy + weight * x * y
    end
  end
  if weights == 0 then
    return 0, 1
  end
  local mean_x, mean_y = sum_x / weights, sum_y / weights
  local variance, covariance = sum_xx / weights - mean_x ^ 2, sum_xy / weights - mean_x * mean_y
  local width = variance > 1e-6 and covariance > 1e-9 and variance / covariance or 1
  return mean_x - width * mean_y, width
end

return picture
