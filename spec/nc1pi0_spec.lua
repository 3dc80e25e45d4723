local mc = require "ergodic"

local XSEC = "sigma_nc1pi0"

---Runs a script, and returns its result and what it printed.
local function run(path)
  local lines = {}
  local function capture(value) lines[#lines + 1] = tostring(value) end
  local result = assert(loadfile(path, "t", setmetatable({ print = capture }, { __index = _G })))()
  return result, table.concat(lines, "\n")
end

-- From a long run of Stan. Rows are in the order of parameters.csv.
local reference = mc.read_csv("spec/data/nc1pi0_reference.csv")
local XSEC_MEAN, XSEC_SD = reference.mean[52], reference.sd[52]

describe("the nc1pi0 example", function()
  local nc1pi0, analysis
  setup(function()
    nc1pi0 = dofile("examples/nc1pi0/model.lua")
    analysis = run("examples/nc1pi0/analysis.lua")
  end)

  it("has the model's known densities at the prior mean", function()
    assert.near(-401.2898238730, nc1pi0.model.loglik(nc1pi0.prior_mean, nc1pi0.counts), 1e-8)
    assert.near(369.5112601385, nc1pi0.model.logprior(nc1pi0.prior_mean), 1e-8)
  end)

  it("agrees with Stan: means within 5 Monte Carlo errors, and sds within 15%", function()
    local fit = analysis.fit
    assert.same({ true, true, 135, "water_mass", XSEC },
      { fit.converged, fit.compiled, #fit.names, fit.names[1], fit.names[52] })
    for i, name in ipairs(fit.names) do
      local row = fit:summary()[name]
      assert.near(reference.mean[i], row.mean, 5 * math.sqrt(row.mcse_mean ^ 2 + reference.mcse_mean[i] ^ 2), name)
      assert.near(1, row.sd / reference.sd[i], 0.15, name)
      assert.near(1, analysis.covariance[i][i] / row.sd ^ 2, 1e-12)
    end
  end)

  it("gives the limit, interval and mode of a nearly normal posterior", function()
    assert.near(XSEC_MEAN + 1.2816 * XSEC_SD, analysis.upper_limit, 0.2 * XSEC_SD)
    assert.near(2 * XSEC_SD, analysis.interval[2] - analysis.interval[1], 0.2 * XSEC_SD)
    assert.near(XSEC_MEAN, analysis.mode.values[XSEC], 0.3 * XSEC_SD)
    assert.is_true(analysis.correlation < 0) -- more flux needs less cross-section
  end)

  it("gives the statistical error that quadrature does", function()
    local theta, total, squares = table.move(analysis.mode.state, 1, 135, 1, {}), 0, 0
    local function log_density() return nc1pi0.model.logprior(theta) + nc1pi0.model.loglik(theta, nc1pi0.counts) end
    local best, peak = theta[52], log_density()
    for step = -40, 40 do
      theta[52] = best + step * XSEC_SD / 10
      local weight = math.exp(log_density() - peak)
      total, squares = total + weight, squares + weight * (theta[52] - best) ^ 2
    end
    assert.is_true(analysis.statistical.converged)
    assert.near(1, analysis.statistical:summary()[XSEC].sd / math.sqrt(squares / total), 0.1)
    assert.equal(0, analysis.statistical:summary().water_mass.sd)
  end)

  it("finds the prior mean as the mode for the Asimov data", function()
    assert.is_true(analysis.asimov.converged)
    for i, value in ipairs(analysis.asimov:mode().state) do
      assert.near(nc1pi0.prior_mean[i], value, 0.01 * nc1pi0.prior_sd[i])
    end
  end)

  it("gives the cross-section's pull and shrinkage, and its shift under a flat prior", function()
    assert.near((XSEC_MEAN - 1e-39) / 3e-40, analysis.pulls[XSEC].pull, 0.02)
    assert.near(1 - (XSEC_SD / 3e-40) ^ 2, analysis.pulls[XSEC].shrinkage, 0.01)
    -- Dividing a normal posterior by its normal prior.
    local shift = (XSEC_MEAN - 1e-39) / ((3e-40 / XSEC_SD) ^ 2 - 1)
    assert.near(shift, analysis.flat:summary()[XSEC].mean - analysis.fit:summary()[XSEC].mean, -0.2 * shift)
    assert.is_true(analysis.flat.reliable)
  end)

  it("gives the Bayesian p-value 0.123", function()
    assert.near(0.123, analysis.check.p_value, 0.03)
  end)
end)

describe("the demo", function()
  it("reports the water mass and the cross-section, passes the right sampler and catches the wrong one", function()
    local _, text = run("examples/demo.lua")
    assert.near(reference.mean[1], tonumber(text:match("Water mass: +(%S+)")), 1)
    assert.near(XSEC_MEAN, tonumber(text:match("Cross%-section: (%S+)")), 0.1 * XSEC_SD)
    assert.matches("\nConverged.*\nPASS.*\nFAIL", text)
  end)
end)
