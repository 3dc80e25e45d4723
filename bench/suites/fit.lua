-- Summaries, analysis and files, beside R. Both sides work on AR(1) draws of the same sizes.

local fits = require "bench.fits"
local floors = require "bench.floors"
local harness = require "bench.harness"
local mc = require "ergodic"
local sizes = require "bench.sizes"

local R_SERIES = [[
suppressMessages(library(posterior))
ar <- function(n, rho) as.numeric(filter(rnorm(n), rho, "recursive"))
]]

local function four_chains(count, rho)
  local chains = {}
  for chain = 1, 4 do
    chains[chain] = fits.autoregression(count // 4, rho)
  end
  return chains
end

local function series_cases(n)
  local quick, slow, series = four_chains(n, 0.5), four_chains(n, 0.9999), fits.autoregression(n, 0.5)
  local new_fit = fits.maker(1, n)
  return {
    { "`mc.summarize`", function() mc.summarize(quick) end, "posterior", "row(quick)" },
    { "The same, autocorrelation 0.9999", function() mc.summarize(slow) end, "posterior", "row(slow)" },
    { "`mc.autocorrelation`, 30 lags", function() mc.autocorrelation(series, 30) end,
      "acf", "acf(x, 30, plot = FALSE)" },
    { "The same, n / 100 lags", function() mc.autocorrelation(series, n // 100) end,
      "posterior", "posterior:::autocorrelation(x)" },
    { "`fit:quantile`, two", function() new_fit():quantile("theta[1]", { 0.16, 0.84 }) end,
      "quantile", "quantile(x, c(0.16, 0.84))" },
    { "`fit:hdi`", function() new_fit():hdi("theta[1]") end,
      "sort", "s <- sort(x); k <- 0.9 * n; s[which.min(s[k:n] - s[1:(n - k + 1)])]" },
    { "`fit:draws`", function() new_fit():draws("theta[1]") end,
      "posterior", "extract_variable(draws, 'a')", floor = floors(n).write },
  }
end

local prefix, paths = os.tmpname(), nil

local function table_cases(n)
  local new_fit = fits.maker(n, 4000)
  paths = new_fit():save(prefix, { overwrite = true })
  return {
    { "`fit:summary`", function() new_fit():summary() end, "summarise_draws", "summarise_draws(draws)", target = 5 },
    { "`print(fit)`, with its verdict", function() tostring(new_fit()) end,
      "summarise_draws", "summarise_draws(draws)", target = 5 },
    { "`fit:correlation`", function() new_fit():correlation() end, "cor", "cor(x)" },
    { "`fit:covariance`", function() new_fit():covariance() end, "cov", "cov(x)" },
    { "`fit:save`", function() new_fit():save(prefix, { overwrite = true }) end,
      "write.csv", "for (frame in frames) write.csv(frame, copy, row.names = FALSE)" },
    { "`mc.load`", function() mc.load(paths) end, "read.csv", "lapply(paths, read_chain)" },
  }
end

mc.seed(1)

sizes { title = "One quantity with n draws", small = 4000, large = 1000000, cases = series_cases, r = R_SERIES .. [[
row <- function(m) c(mean(m), sd(m), quantile2(m, c(0.05, 0.5, 0.95)), rhat(m), ess_bulk(m), ess_tail(m), mcse_mean(m))
x <- ar(n, 0.5); quick <- matrix(x, ncol = 4); slow <- matrix(ar(n, 0.9999), ncol = 4)
draws <- draws_array(a = x, .nchains = 4)
]] }

local R_TABLE = R_SERIES .. ([[
paths <- sprintf("%s_%%d.csv", 1:4); copy <- tempfile()
read_chain <- function(path) read.csv(path, comment.char = "#", colClasses = "numeric")
x <- matrix(ar(4000 * n, 0.5), ncol = n)
frames <- lapply(0:3, function(chain) as.data.frame(x[1000 * chain + 1:1000, ]))
draws <- as_draws_array(array(x, c(1000, 4, n)))
]]):format(prefix)

sizes { title = "4,000 draws of n parameters", small = 5, large = 1000, cases = table_cases, r = R_TABLE }

harness.heading("A usual large fit")
local usual = fits.maker(135, 4000)
local in_r = harness.r("n <- 135\n" .. R_TABLE .. "report('summary', seconds(function() summarise_draws(draws)))")
harness.compare("`fit:summary`, 135 parameters x 4,000 draws", harness.seconds(function() usual():summary() end),
  "R summarise_draws", in_r.summary, 5)

for _, path in ipairs { prefix, table.unpack(paths) } do
  os.remove(path)
end
