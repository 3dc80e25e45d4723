-- A binned fit of a neutrino cross-section, with 135 correlated parameters and 120 Poisson counts.
-- The numbers are synthetic. Returns the model, the observed data, and the prior's moments.

local mc = require "ergodic"

local folder = debug.getinfo(1, "S").source:match("^@(.*/)") or ""
local parameters = mc.read_csv(folder .. "parameters.csv")
local correlation = mc.read_csv(folder .. "prior_correlation.csv")
local templates = mc.read_csv(folder .. "templates.csv")
local observed = mc.read_csv(folder .. "observed.csv")

local covariance = {}
for i, name in ipairs(parameters.name) do
  covariance[i] = {}
  for j, rho in ipairs(correlation[name]) do
    covariance[i][j] = rho * parameters.prior_sd[i] * parameters.prior_sd[j]
  end
end
local prior = mc.mvnormal(parameters.prior_mean, covariance)

-- Each template is scaled by the parameters that it depends on, relative to their prior means.
local function expected_counts(theta)
  local scale, expected = { [0] = 1 }, {}
  for j, mean in ipairs(parameters.prior_mean) do
    scale[j] = theta[j] / mean
  end
  for row, bin in ipairs(templates.bin) do
    local weight = scale[templates.flux[row]] * scale[templates.xsec[row]]
      * scale[templates.detector[row]] * scale[templates.on_water[row]]
    expected[bin] = (expected[bin] or 0) + templates.nominal[row] * weight
  end
  return expected
end

local model = { names = parameters.name }

function model.genprior()
  return prior:draw()
end

function model.logprior(theta)
  return prior:logpdf(theta)
end

function model.gendata(theta)
  return mc.poisson.draw(expected_counts(theta))
end

-- The Poisson likelihood, written out because the counts of an Asimov data set are not whole.
function model.loglik(theta, counts)
  local total = 0
  for bin, expected in ipairs(expected_counts(theta)) do
    total = total + counts[bin] * math.log(expected) - expected - mc.lgamma(counts[bin] + 1)
  end
  return total
end

return {
  model = model,
  counts = observed.count,
  expected_counts = expected_counts,
  prior_mean = parameters.prior_mean,
  prior_sd = parameters.prior_sd,
}
