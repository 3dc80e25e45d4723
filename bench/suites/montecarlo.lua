-- Plain Monte Carlo on the semicircle, beside vectorised R and hand-written Lua loops.

local harness = require "bench.harness"
local mc = require "ergodic"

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

local R_JOBS = [[
n <- %d; grid <- seq(-1, 1, length.out = 10001)
report("inversion", seconds(function() approx(cumsum(sqrt(1 - grid^2)) / 7854, grid, runif(n), ties = "ordered")$y))
report("integrate", seconds(function() { g <- rnorm(n)^2; c(mean(g), sd(g) / sqrt(n)) }))
]]

harness.heading("Plain Monte Carlo")
local by_rejection = mc.rejection { pdf = semicircle, lo = -1, hi = 1, max = 1 }
local by_inversion = mc.inversion { pdf = semicircle, lo = -1, hi = 1 }
for _, n in ipairs { 1000, 1000000 } do
  local function row(name, ours, peer, theirs)
    local seconds = type(theirs) == "number" and theirs or harness.seconds(function() theirs(n) end)
    harness.compare(("%s, n = %d"):format(name, n), harness.seconds(function() ours(n) end), peer, seconds)
  end
  local function integrate() mc.integrate(square, normal, { n = n }) end
  local function importance() mc.importance(square, normal, { n = n, logweight = logweight }) end
  local r = harness.r(R_JOBS:format(n))
  row("rejection", by_rejection, "Lua loop, no checks", rejection_by_hand)
  row("inversion", by_inversion, "R approx on a grid", r.inversion)
  row("integrate", integrate, "Lua loop", integrate_by_hand)
  row("integrate", integrate, "R, vectorised", r.integrate)
  row("importance", importance, "Lua loop, mean only", importance_by_hand)
end
