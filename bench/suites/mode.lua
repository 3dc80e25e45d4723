-- Finding a mode, recording included, beside R's optim. Neither is given a gradient, and both
-- start from zero.

local mc = require "ergodic"
local sizes = require "bench.sizes"

local function logistic_regression(rows, width)
  local beta, data = mc.normal.draw(0, 0.5, width), { x = {} }
  for i = 1, rows do
    data.x[i] = mc.normal.draw(0, 1, width)
  end
  data.y = mc.bernoulli_logit.draw(mc.matvec(data.x, beta))
  local model = {
    params = { beta = mc.real(width) },
    loglik = function(p, d) return mc.bernoulli_logit.logpdf(d.y, mc.matvec(d.x, p.beta)) end,
  }
  local init = { beta = {} }
  for i = 1, width do
    init.beta[i] = 0
  end
  return function() assert(mc.mode(model, { data = data, init = init, seed = 1 }).converged) end
end

local function cases(n)
  return {
    { "`mc.mode`, 3 coefficients", logistic_regression(n, 3), "optim, BFGS", "climb(narrow)" },
    { "`mc.mode`, 20 coefficients", logistic_regression(n, 20), "optim, BFGS", "climb(wide)" },
  }
end

mc.seed(1)
sizes { title = "Logistic regression on n rows", small = 300, large = 30000, cases = cases, r = [[
regression <- function(width) {
  x <- matrix(rnorm(n * width), n)
  x * (2 * rbinom(n, 1, plogis(x %*% rnorm(width, 0, 0.5))) - 1)
}
climb <- function(x) optim(numeric(ncol(x)), function(beta) sum(log1p(exp(-x %*% beta))) / n, method = "BFGS")
narrow <- regression(3); wide <- regression(20)
]] }
