-- Every family of one number on arrays, beside R's functions or the formula that an R user would write.

local floors = require "bench.floors"
local harness = require "bench.harness"
local mc = require "ergodic"

-- Our family and parameters, then R's.
local FAMILIES = {
  { "normal", { -0.7, 3.1 }, "norm", "-0.7, 3.1" },
  { "uniform", { 1, 3.3 }, "unif", "1, 3.3" },
  { "exponential", { 0.4 }, "exp", "0.4" },
  { "gamma", { 2.2, 0.7 }, "gamma", "2.2, 0.7" },
  { "inverse_gamma", { 4.1, 2 }, "invgamma", "4.1, 2" },
  { "chisq", { 7 }, "chisq", "7" },
  { "beta", { 1.7, 6.2 }, "beta", "1.7, 6.2" },
  { "student_t", { 3.5, 0, 1 }, "t", "3.5" },
  { "cauchy", { 2, 0.6 }, "cauchy", "2, 0.6" },
  { "lognormal", { 0.3, 0.8 }, "lnorm", "0.3, 0.8" },
  { "weibull", { 2.4, 5 }, "weibull", "2.4, 5" },
  { "logistic", { -1, 1.6 }, "logis", "-1, 1.6" },
  { "laplace", { 0.5, 2 }, "laplace", "0.5, 2" },
  { "truncated_normal", { 0.4, 1.2, 0, 3 }, "truncated", "0.4, 1.2, 0, 3" },
  { "bernoulli", { 0.35 }, "binom", "1, 0.35" },
  { "bernoulli_logit", { 0.8 }, "binom", "1, plogis(0.8)" },
  { "binomial", { 60, 0.42 }, "binom", "60, 0.42" },
  { "binomial_logit", { 12, -0.9 }, "binom", "12, plogis(-0.9)" },
  { "poisson", { 6.3 }, "pois", "6.3" },
  { "poisson_log", { 5.1 }, "pois", "exp(5.1)" },
  { "negative_binomial", { 4.5, 0.3 }, "nbinom", "4.5, 0.3" },
  { "geometric", { 0.15 }, "geom", "0.15" },
  { "integer", { 1, 20 }, "die", "20" },
}

local R_FORMULAS = [[
logged <- function(logpdf) function(..., log = FALSE) if (log) logpdf(...) else exp(logpdf(...))
rinvgamma <- function(n, a, b) 1 / rgamma(n, a, b)
dinvgamma <- logged(function(x, a, b) a * log(b) - lgamma(a) - (a + 1) * log(x) - b / x)
pinvgamma <- function(x, a, b, lower.tail = TRUE) pgamma(1 / x, a, b, lower.tail = !lower.tail)
qinvgamma <- function(u, a, b, lower.tail = TRUE) 1 / qgamma(u, a, b, lower.tail = !lower.tail)
rlaplace <- function(n, m, s) qlaplace(runif(n), m, s)
dlaplace <- logged(function(x, m, s) -abs(x - m) / s - log(2 * s))
plaplace <- function(x, m, s, lower.tail = TRUE) {
  z <- (x - m) / (if (lower.tail) s else -s); 0.5 - 0.5 * sign(z) * expm1(-abs(z))
}
qlaplace <- function(u, m, s, lower.tail = TRUE) {
  v <- u - 0.5; m - (if (lower.tail) s else -s) * sign(v) * log1p(-2 * abs(v))
}
rtruncated <- function(n, ...) qtruncated(runif(n), ...)
dtruncated <- logged(function(x, m, s, lo, hi) dnorm(x, m, s, TRUE) - log(pnorm(hi, m, s) - pnorm(lo, m, s)))
ptruncated <- function(x, m, s, lo, hi, lower.tail = TRUE) {
  ends <- pnorm(if (lower.tail) c(lo, hi) else c(hi, lo), m, s); (pnorm(x, m, s) - ends[1]) / (ends[2] - ends[1])
}
qtruncated <- function(u, m, s, lo, hi, lower.tail = TRUE) {
  ends <- pnorm(if (lower.tail) c(lo, hi) else c(hi, lo), m, s); qnorm(ends[1] + u * (ends[2] - ends[1]), m, s)
}
rdie <- function(n, k) sample.int(k, n, TRUE)
ddie <- logged(function(x, k) log((x >= 1 & x <= k) / k))
pdie <- function(x, k, lower.tail = TRUE) pmin.int(pmax.int(if (lower.tail) floor(x) else k - floor(x), 0), k) / k
qdie <- function(u, k, lower.tail = TRUE) ceiling(k * (if (lower.tail) u else 1 - u))
u <- runif(n)
]]

-- Each operation's R call, its first argument here, and its floor.
local OPERATIONS = {
  draw = { r = "r%s(n, %s)", floor = "write" },
  logpdf = { r = "sum(d%s(x, %s, log = TRUE))", first = "x", floor = "read" },
  pdf = { r = "d%s(x, %s)", first = "x", floor = "both" },
  cdf = { r = "p%s(x, %s)", first = "x", floor = "both" },
  sf = { r = "p%s(x, %s, lower.tail = FALSE)", first = "x", floor = "both" },
  quantile = { r = "q%s(u, %s)", first = "u", floor = "both" },
  isf = { r = "q%s(u, %s, lower.tail = FALSE)", first = "u", floor = "both" },
}

local function time_in_r(n, names)
  local lines = { "n <- " .. n, R_FORMULAS }
  for _, family in ipairs(FAMILIES) do
    lines[#lines + 1] = "x <- " .. OPERATIONS.draw.r:format(family[3], family[4])
    for _, name in ipairs(names) do
      local call = OPERATIONS[name].r:format(family[3], family[4])
      lines[#lines + 1] = ("report('%s.%s', seconds(function() %s))"):format(family[1], name, call)
    end
  end
  return harness.r(table.concat(lines, "\n"))
end

---A function that calls `family[name]` on the array `first`, or for n draws.
local function job_of(family, name, first, n)
  local parameters = table.concat(family[2], ", ")
  local source = first and "f(first, " .. parameters .. ")" or ("f(%s, %d)"):format(parameters, n)
  return assert(load("local f, first = ... return function() return " .. source .. " end"))(mc[family[1]][name], first)
end

local function print_table(n, names)
  local theirs, floor = time_in_r(n, names), floors(n)
  local columns, floor_row = { "Family" }, { "The floor: only copying the arrays" }
  for index, name in ipairs(names) do
    columns[index + 1] = "`" .. name .. "`"
    floor_row[index + 1] = ("%.0f"):format(floor[OPERATIONS[name].floor] / n * 1e9)
  end
  table.insert(columns, "Peak MB")
  table.insert(floor_row, harness.peak())
  harness.heading(("Arrays of %s: ns a number, and the speed-up over R (target 2x)"):format(harness.count(n)), columns)
  harness.row(floor_row)
  for _, family in ipairs(FAMILIES) do
    local inputs, row = { x = job_of(family, "draw", nil, n)(), u = mc.uniform.draw(0, 1, n) }, { family[1] }
    for index, name in ipairs(names) do
      local operation = OPERATIONS[name]
      local ours = harness.seconds(job_of(family, name, inputs[operation.first], n))
      local speed_up = harness.speed_up(ours, theirs[family[1] .. "." .. name], 2, floor[operation.floor])
      row[index + 1] = ("%.0f, %s"):format(ours / n * 1e9, speed_up)
    end
    table.insert(row, harness.peak())
    harness.row(row)
  end
end

mc.seed(1)
print_table(10, { "draw", "logpdf", "pdf", "cdf", "sf", "quantile", "isf" })
print_table(1000000, { "draw", "logpdf", "cdf", "quantile" })
