-- A goodness-of-fit check that holds for any distribution, discrete or not, at any sample size.
local assert = require "luassert"

local goodness = {}

local LEVEL = 1e-7
local PROBABILITIES = { 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, 0.9999 }

local function divergence(share, p)
  return share > 0 and share * math.log(share / p) or 0
end

---Asserts that `count` successes in n suit the chance p. By Chernoff's bound, a right count fails at
---most 1e-7 of the time.
function goodness.count(count, n, p, what)
  local evidence = n * (divergence(count / n, p) + divergence(1 - count / n, 1 - p))
  assert.is_true(evidence < math.log(2 / LEVEL), ("%s: %d of %d, at chance %g"):format(what, count, n, p))
end

---Checks the share of the draws at or below each point.
function goodness.at(points, draws, cdf)
  for _, point in ipairs(points) do
    local count = 0
    for i = 1, #draws do
      if draws[i] <= point then
        count = count + 1
      end
    end
    goodness.count(count, #draws, cdf(point), ("draws up to %.17g"):format(point))
  end
end

---Checks draws against a family, at 17 quantiles: a level of 2e-6.
function goodness.family(draws, family, ...)
  local parameters = { ... }
  local points = family.quantile(PROBABILITIES, ...)
  for i, point in ipairs(points) do
    -- Keep off 0, 1 and infinity, where the draws that round to them pile up.
    if math.type(point) == "float" and (math.abs(point) < 1e-300 or math.abs(point) > 1e300) then
      points[i] = point < -1 and -1e300 or point < 1 and 1e-300 or 1e300
    elseif math.type(point) == "float" and math.abs(point - 1) < 1e-12 then
      points[i] = 1 - 1e-12
    end
  end
  goodness.at(points, draws, function(x) return family.cdf(x, table.unpack(parameters)) end)
end

return goodness
