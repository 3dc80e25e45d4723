-- The cost of a Metropolis step, beside R's mcmc::metrop and beside a hand-written Lua loop.

local harness = require "bench.harness"
local mc = require "ergodic"

local ROWS = 434

---Seconds for each step of a whole chain: recording and adaptation are included.
local function step_seconds(model, opts, steps)
  opts.chains, opts.workers, opts.seed, opts.progress = 1, 1, 1, false
  opts.warmup, opts.draws = steps // 2, steps // 2
  return harness.seconds(function() mc.sample(model, opts) end) / steps
end

local nc1pi0 = dofile("examples/nc1pi0/model.lua")

mc.seed(1)
local children = { x = mc.normal.draw(100, 15, ROWS), y = {} }
for i, x in ipairs(children.x) do
  children.y[i] = mc.normal.draw(26 + 0.6 * x, 18)
end

local regression = {
  params = { beta = mc.real(2), sigma = mc.positive() },
  logprior = function(p) return mc.cauchy.logpdf(p.sigma, 0, 2.5) end,
  loglik = function(p, data)
    local total = 0
    for i = 1, ROWS do
      total = total + mc.normal.logpdf(data.y[i], p.beta[1] + p.beta[2] * data.x[i], p.sigma)
    end
    return total
  end,
}

-- R is handed a good proposal, and densities that leave out constants and call no d* function.
local r = harness.r(([[
library(mcmc)
x <- c(%s); y <- c(%s)
line <- lm(y ~ x)
regression <- function(p) {
  sigma <- exp(p[3])
  -sum((y - p[1] - p[2] * x)^2) / (2 * sigma^2) - (length(y) - 1) * p[3] - log1p((sigma / 2.5)^2)
}
step <- diag(0.034, 3); step[1:2, 1:2] <- t(chol(vcov(line)))
report("regression", seconds(function() metrop(regression, c(coef(line), log(18)), 20000, scale = 1.37 * step)) / 20000)

read <- function(name) read.csv(paste0("examples/nc1pi0/", name, ".csv"))
parameters <- read("parameters"); templates <- read("templates"); counts <- read("observed")$count
relative <- parameters$prior_sd / parameters$prior_mean
root <- relative * t(chol(as.matrix(read("prior_correlation"))))
whiten <- solve(root)
ends <- cumsum(tabulate(templates$bin)); nominal <- templates$nominal
f <- templates$flux + 1L; c <- templates$xsec + 1L; d <- templates$detector + 1L; w <- templates$on_water + 1L
nc1pi0 <- function(ratio) {
  s <- c(1, ratio)
  expected <- diff(c(0, cumsum(nominal * s[f] * s[c] * s[d] * s[w])[ends]))
  if (any(expected <= 0)) return(-Inf)
  sum(counts * log(expected) - expected) - sum((whiten %%*%% (ratio - 1))^2) / 2
}
report("nc1pi0", seconds(function() metrop(nc1pi0, rep(1, length(relative)), 4000, scale = 0.05 * root)) / 4000)
]]):format(table.concat(children.x, ",\n"), table.concat(children.y, ",\n")))

harness.heading("A Metropolis step")

local adaptive = mc.adaptive_metropolis {}
harness.compare("Adaptive, nc1pi0 (135 parameters)",
  step_seconds(nc1pi0.model, { data = nc1pi0.counts, kernel = adaptive }, 100000), "R mcmc::metrop", r.nc1pi0, 4)
harness.compare(("Adaptive, regression on %d rows"):format(ROWS),
  step_seconds(regression, { data = children, kernel = adaptive }, 100000), "R mcmc::metrop", r.regression, 1.5)

local STEPS, SCALE = 100000, 1.2
local normal, random, log = mc.normal.draw, math.random, math.log

---Seconds for each step of the loop that a user would write, which keeps its draws too.
local function loop_seconds(density, init, propose)
  return harness.seconds(function()
    local state, current, draws = init, density(init), {}
    for i = 1, STEPS do
      local proposal = propose(state)
      local proposed = density(proposal)
      if log(random()) < proposed - current then
        state, current = proposal, proposed
      end
      if i > STEPS // 2 then
        draws[#draws + 1] = state
      end
    end
    return draws
  end) / STEPS
end

for _, case in ipairs({
  {
    name = "an array of 3",
    init = { 0, 0, 0 },
    density = function(x) return -(x[1] * x[1] + x[2] * x[2] + x[3] * x[3]) / 2 end,
    propose = function(x) return { normal(x[1], SCALE), normal(x[2], SCALE), normal(x[3], SCALE) } end,
  },
  {
    name = "3 named numbers",
    init = { a = 0, b = 0, c = 0 },
    density = function(p) return -(p.a * p.a + p.b * p.b + p.c * p.c) / 2 end,
    propose = function(p) return { a = normal(p.a, SCALE), b = normal(p.b, SCALE), c = normal(p.c, SCALE) } end,
  },
}) do
  local opts = { init = case.init, kernel = mc.metropolis { scale = SCALE }, compile = false }
  local ours, theirs = harness.in_turn(function() return step_seconds(case.density, opts, STEPS) end,
    function() return loop_seconds(case.density, case.init, case.propose) end)
  harness.compare("compile = false, " .. case.name, ours, "Lua loop", theirs, 1)
end
