-- Summaries, analysis and files, beside R. Both sides work on AR(1) draws of the same sizes.

local core = require "ergodic.core"
local harness = require "bench.harness"
local mc = require "ergodic"

local function autoregression(count, rho)
  local series = mc.normal.draw(0, 1, count)
  for i = 2, count do
    series[i] = series[i] + rho * series[i - 1]
  end
  return series
end

local function four_chains(count, rho)
  local chains = {}
  for chain = 1, 4 do
    chains[chain] = autoregression(count // 4, rho)
  end
  return chains
end

---Returns a function that makes a fit with nothing cached, from the same draws each time.
local function fit_maker(parameters, draws)
  local names, chains = {}, {}
  for i = 1, parameters do
    names[i] = ("theta[%d]"):format(i)
  end
  for chain = 1, 4 do
    chains[chain] = { id = chain, draws = core.draws(parameters + 1) }
    local row = mc.normal.draw(0, 1, parameters + 1)
    for _ = 1, draws // 4 do
      for i, noise in ipairs(mc.normal.draw(0, 1, parameters + 1)) do
        row[i] = 0.5 * row[i] + noise
      end
      chains[chain].draws:append(row)
    end
  end
  return function()
    return require("ergodic.fit").new { names = names, sampler = { "lp__" }, chains = chains, seed = 1 }
  end
end

mc.seed(1)
local new_fit, prefix = fit_maker(135, 4000), os.tmpname()
local paths = new_fit():save(prefix)

local r = harness.r(([[
suppressMessages(library(posterior))
paths <- sprintf("%s_%%d.csv", 1:4)
read_chain <- function(path) read.csv(path, comment.char = "#", colClasses = "numeric")
frames <- lapply(paths, read_chain)
x <- as.matrix(do.call(rbind, frames))[, -1]
draws <- as_draws_array(array(x, c(1000, 4, 135)))
ar <- function(n, rho) as.numeric(filter(rnorm(n), rho, "recursive"))
row <- function(m) c(mean(m), sd(m), quantile2(m, c(0.05, 0.5, 0.95)), rhat(m), ess_bulk(m), ess_tail(m), mcse_mean(m))
small <- matrix(ar(4000, 0.5), ncol = 4); large <- matrix(ar(1e6, 0.5), ncol = 4)
slow <- matrix(ar(1e6, 0.9999), ncol = 4)
long <- as.vector(large); short <- long[1:1000]
report("table", seconds(function() summarise_draws(draws)))
report("small", seconds(function() row(small)))
report("large", seconds(function() row(large)))
report("slow", seconds(function() row(slow)))
report("few_lags", seconds(function() acf(short, 30, plot = FALSE)))
report("many_lags", seconds(function() posterior:::autocorrelation(long)))
report("correlation", seconds(function() cor(x)))
report("quantile", seconds(function() quantile(x[, 1], c(0.16, 0.84))))
report("load", seconds(function() lapply(paths, read_chain)))
copy <- tempfile()
report("save", seconds(function() for (frame in frames) write.csv(frame, copy, row.names = FALSE)))
]]):format(prefix))

local small, large, slow = four_chains(4000, 0.5), four_chains(1000000, 0.5), four_chains(1000000, 0.9999)
local short, long = autoregression(1000, 0.5), autoregression(1000000, 0.5)

harness.heading("Fits")
for _, case in ipairs {
  { "Summary of 135 x 4,000 draws", function() new_fit():summary() end, "summarise_draws", r.table, 5 },
  { "The same, printed with its verdict", function() tostring(new_fit()) end, "summarise_draws", r.table, 5 },
  { "mc.summarize, 4,000 draws", function() mc.summarize(small) end, "posterior", r.small },
  { "mc.summarize, a million draws", function() mc.summarize(large) end, "posterior", r.large },
  { "The same, autocorrelation 0.9999", function() mc.summarize(slow) end, "posterior", r.slow },
  { "30 lags of 1,000 draws", function() mc.autocorrelation(short, 30) end, "acf", r.few_lags },
  { "10,000 lags of a million draws", function() mc.autocorrelation(long, 10000) end, "fft", r.many_lags },
  { "Correlation of 135 x 4,000", function() new_fit():correlation() end, "cor", r.correlation },
  { "Two quantiles of 4,000", function() new_fit():quantile("theta[1]", { 0.16, 0.84 }) end, "quantile", r.quantile },
  { "Save 135 x 4,000", function() new_fit():save(prefix, { overwrite = true }) end, "write.csv", r.save },
  { "Load 135 x 4,000", function() mc.load(paths) end, "read.csv", r.load },
} do
  local job, run, peer, theirs, target = table.unpack(case)
  harness.compare(job, harness.seconds(run), "R " .. peer, theirs, target or 2)
end

for _, path in ipairs { prefix, table.unpack(paths) } do
  os.remove(path)
end
