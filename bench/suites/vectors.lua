-- Arrays of parameters, the helpers, and the families of vectors and matrices, beside R.

local floors = require "bench.floors"
local mc = require "ergodic"
local sizes = require "bench.sizes"

local function rows_of(count, width)
  local rows = {}
  for i = 1, count do
    rows[i] = mc.normal.draw(0, 1, width)
  end
  return rows
end

local function array_cases(n)
  local x, y, u, floor = mc.normal.draw(0, 1, n), mc.normal.draw(0, 1, n), mc.uniform.draw(0, 1, n), floors(n)
  local rates, rows, beta = mc.gamma.draw(2, 0.2, n), rows_of(n // 10, 10), mc.normal.draw(0, 1, 10)
  local counts, outcomes, weights = mc.poisson.draw(rates), mc.bernoulli_logit.draw(x), mc.uniform.draw(0, 1, 10)
  local labels, shares = mc.categorical.draw(weights, n), mc.dirichlet.draw(rates)
  local tally = mc.multinomial.draw(5 * n, shares)
  return {
    { "`normal.draw`, n means", function() mc.normal.draw(x, 2) end, "rnorm", "rnorm(n, x, 2)", floor = floor.both },
    { "`normal.logpdf`, n means", function() mc.normal.logpdf(y, x, 2) end,
      "dnorm", "sum(dnorm(y, x, 2, TRUE))", floor = 2 * floor.read },
    { "`gamma.draw`, n shapes", function() mc.gamma.draw(rates, 2) end, "rgamma", "rgamma(n, rates, 2)" },
    { "`poisson.draw`, n means", function() mc.poisson.draw(rates) end, "rpois", "rpois(n, rates)" },
    { "`poisson.logpdf`, n means", function() mc.poisson.logpdf(counts, rates) end,
      "dpois", "sum(dpois(counts, rates, TRUE))" },
    { "`bernoulli_logit.logpdf`, n logits", function() mc.bernoulli_logit.logpdf(outcomes, x) end,
      "dbinom", "sum(dbinom(outcomes, 1, plogis(x), TRUE))" },
    { "`categorical.draw`, 10 weights", function() mc.categorical.draw(weights, n) end,
      "sample.int", "sample.int(10, n, TRUE, weights)", floor = floor.write },
    { "`categorical.logpdf`", function() mc.categorical.logpdf(labels, weights) end,
      "indexing", "sum(log(weights / sum(weights))[labels])", floor = floor.read },
    { "`dirichlet.draw`", function() mc.dirichlet.draw(rates) end, "rgamma", "g <- rgamma(n, rates); g / sum(g)" },
    { "`dirichlet.logpdf`", function() mc.dirichlet.logpdf(shares, rates) end,
      "lgamma", "lgamma(sum(rates)) + sum((rates - 1) * log(shares) - lgamma(rates))" },
    { "`multinomial.draw`", function() mc.multinomial.draw(5 * n, shares) end,
      "rmultinom", "rmultinom(1, 5 * n, shares)" },
    { "`multinomial.logpdf`", function() mc.multinomial.logpdf(tally, 5 * n, shares) end,
      "dmultinom", "dmultinom(tally, 5 * n, shares, TRUE)" },
    { "`lgamma`", function() mc.lgamma(rates) end, "lgamma", "lgamma(rates)", floor = floor.both },
    { "`log1p`", function() mc.log1p(u) end, "log1p", "log1p(u)", floor = floor.both },
    { "`expm1`", function() mc.expm1(x) end, "expm1", "expm1(x)", floor = floor.both },
    { "`logit`", function() mc.logit(u) end, "qlogis", "qlogis(u)", floor = floor.both },
    { "`inv_logit`", function() mc.inv_logit(x) end, "plogis", "plogis(x)", floor = floor.both },
    { "`logsumexp`", function() mc.logsumexp(x) end,
      "exp, sum", "top <- max(x); top + log(sum(exp(x - top)))", floor = floor.read },
    { "`sum`", function() mc.sum(x) end, "sum", "sum(x)", floor = floor.read },
    { "`dot`", function() mc.dot(x, y) end, "crossprod", "crossprod(x, y)", floor = 2 * floor.read },
    { "`matvec`, rows of 10", function() mc.matvec(rows, beta) end, "%*%", "rows %*% beta", floor = floor.read },
  }
end

local function matrix_cases(n)
  local mean, cov, floor = mc.normal.draw(0, 1, n), {}, floors(n * n)
  for i = 1, n do
    cov[i] = {}
    for j = 1, n do
      cov[i][j] = 0.6 ^ math.abs(i - j)
    end
  end
  local normal, df = mc.mvnormal(mean, cov), n + 3
  local x, w = normal:draw(), mc.wishart.draw(df, cov)
  return {
    { "`mvnormal`", function() mc.mvnormal(mean, cov) end, "chol", "chol(cov)", floor = floor.read },
    { "`mvnormal_precision`, one draw", function() mc.mvnormal_precision(mean, cov):draw() end,
      "backsolve", "mean + backsolve(chol(cov), rnorm(n))", floor = floor.read },
    { "`mvnormal_canonical`, one draw", function() mc.mvnormal_canonical(mean, cov):draw() end, "backsolve",
      "f <- chol(cov); backsolve(f, backsolve(f, mean, transpose = TRUE) + rnorm(n))", floor = floor.read },
    { "`mvnormal:draw`", function() normal:draw() end, "crossprod", "mean + crossprod(root, rnorm(n))" },
    { "`mvnormal:logpdf`", function() normal:logpdf(x) end,
      "backsolve", "-sum(backsolve(root, x - mean, transpose = TRUE)^2) / 2" },
    { "`wishart.draw`", function() mc.wishart.draw(df, cov) end,
      "rWishart", "rWishart(1, df, cov)", floor = floor.both },
    { "`wishart.logpdf`", function() mc.wishart.logpdf(w, df, cov) end,
      "chol2inv", "wishart(w, df, cov)", floor = 2 * floor.read },
    { "`inverse_wishart.draw`", function() mc.inverse_wishart.draw(df, cov) end,
      "rWishart", "chol2inv(chol(rWishart(1, df, chol2inv(chol(cov)))[, , 1]))", floor = floor.both },
    { "`inverse_wishart.logpdf`", function() mc.inverse_wishart.logpdf(w, df, cov) end,
      "chol2inv", "wishart(cov, df, w)", floor = 2 * floor.read },
  }
end

mc.seed(1)

sizes { title = "Other calls on arrays of n", small = 10, large = 1000000, cases = array_cases, r = [[
x <- rnorm(n); y <- rnorm(n); u <- runif(n); rates <- rgamma(n, 2, 0.2)
rows <- matrix(x, ncol = 10); beta <- rnorm(10); counts <- rpois(n, rates); outcomes <- rbinom(n, 1, plogis(x))
weights <- runif(10); labels <- sample.int(10, n, TRUE, weights)
shares <- rgamma(n, rates); shares <- shares / sum(shares); tally <- rmultinom(1, 5 * n, shares)[, 1]
]] }

sizes { title = "Matrices of n rows", small = 3, large = 1000, cases = matrix_cases, r = [[
mean <- rnorm(n); cov <- 0.6^abs(outer(1:n, 1:n, "-")); root <- chol(cov); df <- n + 3
x <- rnorm(n); w <- rWishart(1, df, cov)[, , 1]
wishart <- function(w, df, cov) {
  root <- chol(cov)
  (df - n - 1) * sum(log(diag(chol(w)))) - df * sum(log(diag(root))) - sum(chol2inv(root) * w) / 2 -
    sum(lgamma((df + 1 - 1:n) / 2))
}
]] }
