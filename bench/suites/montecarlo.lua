-- Plain Monte Carlo on the semicircle, beside vectorised R and hand-written Lua loops.

local mc = require "ergodic"
local sizes = require "bench.sizes"

local sqrt, random, exp = math.sqrt, math.random, math.exp

local function semicircle(x) return sqrt(1 - x * x) end
local function square(x) return x * x end
local function logweight(x) return 0.5 * x end
local function normal(n) return mc.normal.draw(0, 1, n) end

local function rejection_by_hand(n)
  local draws, count = {}, 0
  while count < n do
    local x = 2 * random() - 1
    if random() < semicircle(x) then
      count = count + 1
      draws[count] = x
    end
  end
  return draws
end

local function integrate_by_hand(n)
  local draws, sum, squares = normal(n), 0, 0
  for i = 1, n do
    local value = square(draws[i])
    sum, squares = sum + value, squares + value * value
  end
  return sum / n, sqrt((squares / n - (sum / n) ^ 2) / (n - 1))
end

local function importance_by_hand(n)
  local draws, sum, total = normal(n), 0, 0
  for i = 1, n do
    local weight = exp(logweight(draws[i]))
    sum, total = sum + weight * square(draws[i]), total + weight
  end
  return sum / total
end

local by_rejection = mc.rejection { pdf = semicircle, lo = -1, hi = 1, max = 1 }
local by_inversion = mc.inversion { pdf = semicircle, lo = -1, hi = 1 }

-- The loops spend nearly all their time in the sampler and the closures, which we must call too.
local function cases(n)
  return {
    { "`rejection`", function() by_rejection(n) end, "Lua loop, no checks", function() rejection_by_hand(n) end },
    { "`inversion`", function() by_inversion(n) end,
      "approx", "approx(cumsum(sqrt(1 - grid^2)) / 7854, grid, runif(n), ties = 'ordered')$y" },
    { "`integrate`", function() mc.integrate(square, normal, { n = n }) end,
      "Lua loop", function() integrate_by_hand(n) end },
    { "`importance`", function() mc.importance(square, normal, { n = n, logweight = logweight }) end,
      "Lua loop, mean only", function() importance_by_hand(n) end },
  }
end

sizes { title = "Plain Monte Carlo with n draws", small = 1000, large = 1000000, cases = cases,
  r = "grid <- seq(-1, 1, length.out = 10001)" }
