local mc = require "ergodic"
local fits = require "spec.support.fits"

-- mu ~ N(0, 2) and one observation 3 ~ N(mu, 1) make mu | y ~ N(2.4, sqrt 0.8). The step draws from that exactly.
local POSTERIOR_MEAN, POSTERIOR_SD = 2.4, math.sqrt(0.8)

local function normal_model()
  return {
    genprior = function() return { mu = mc.normal.draw(0, 2) } end,
    gendata = function(p) return { y = mc.normal.draw(p.mu, 1) } end,
    logprior = function(p) return mc.normal.logpdf(p.mu, 0, 2) end,
    loglik = function(p, data) return mc.normal.logpdf(data.y, p.mu, 1) end,
    stepMCMC = function(_, data) return { mu = mc.normal.draw(0.8 * data.y, POSTERIOR_SD) } end,
    derived = function(p) return { growth = math.exp(p.mu), minus = -1e-39 * p.mu, one = 1 } end,
  }
end

local function sample(model, draws)
  return mc.sample(model, { data = { y = 3 }, draws = draws or 2500, warmup = 1, seed = 1, progress = false })
end

-- Each tolerance on a Monte Carlo estimate here is about five of its standard errors.
describe("a fit", function()
  local fit
  setup(function() fit = sample(normal_model()) end)

  it("gives draws by name, by chain and as states", function()
    assert.same({ "mu", "growth", "minus", "one" }, fit.names)
    local all = fit:draws("mu")
    assert.same({ 10000, 10000, 2500 }, { fit:size(), #all, #fit:draws("mu", 3) })
    assert.equal(all[5001], fit:draws("mu", 3)[1])
    assert.same({ { mu = all[1] }, { mu = all[5001] }, { mu = all[10000] } },
      { fit:state(1), fit:state(5001), fit:state(10000) })
    assert.same(mc.summarize(fits.series(4, function(chain) return fit:draws("mu", chain) end)), fit:summary().mu)
    assert.is_true(fit.converged)
  end)

  it("names the cause of a wrong call", function()
    assert.error_matches(function() fit:draws("groth") end, 'did you mean "growth"')
    assert.error_matches(function() fit:draws("mu", 5) end, "chain must be a whole number from 1 to 4")
    for _, i in ipairs { 0, 10001, 1.5, "1" } do
      assert.error_matches(function() fit:state(i) end, "whole number from 1 to 10000")
    end
    assert.error_matches(function() fit:quantile("mu", 95) end, "number from 0 to 1, got 95")
    assert.error_matches(function() fit:pulls { prior_sd = { 1, 2 } } end, "one number for each of the 1 parameters")
  end)

  it("touches no draws until it is asked, and then reads them once", function()
    local reads = 0
    local function draws()
      reads = reads + 1
      return fit:chain_draws(1)
    end
    local lazy = require("ergodic.fit").new { names = fit.names, sampler = fit.sampler, chains = { { draws = draws } } }
    assert.equal(0, reads)
    assert.equal(lazy:summary(), lazy:summary())
    assert.equal(1, reads)
  end)

  it("forgets what it had worked out when it is extended", function()
    local short = sample(normal_model(), 20)
    assert.is_false(short.converged)
    assert.equal(short, short:extend(2480))
    assert.is_true(short.converged)
    assert.same(fit:summary().mu, short:summary().mu)
  end)

  it("prints tiny and large values to their errors, and names as plain text", function()
    math.randomseed(1)
    local text = tostring(fits.of_rows({ names = { "mass", "x\27[2J\n" }, why_not_compiled = "it branches" }, function()
      return { 0, 1e9 + 10 * fits.normal(), 1e-40 * (8.4 + fits.normal() / 1000) }
    end))
    assert.matches("\nmass +%d%d%d%d%d%d%d%d%d+%.%d+ ", text)
    assert.matches("\nx\\x1B%[2J\\x0A +8%.%d%d%d%d%d+e%-40 ", text)
    assert.matches("\nNot compiled: it branches\n", text)
  end)

  it("gives any quantile, as a full sort would", function()
    for _, name in ipairs(fit.names) do
      local sorted = fit:draws(name)
      table.sort(sorted)
      local got = fit:quantile(name, { 1, 0, 0.5, 0.1 })
      assert.same({ sorted[10000], sorted[1], (sorted[5000] + sorted[5001]) / 2 }, { got[1], got[2], got[3] })
      assert.near(0.1 * sorted[1000] + 0.9 * sorted[1001], got[4], 1e-12 * math.abs(got[4]))
    end
    assert.near(POSTERIOR_MEAN + POSTERIOR_SD, fit:quantile("mu", 0.841345), 0.07)
  end)

  it("gives the highest-density interval of a skewed posterior", function()
    local function row(_, i) return { 0, -math.log(i / 10000) } end
    local exponential = fits.of_rows({ names = { "x" } }, row, 1, 10000)
    local low, high = exponential:hdi("x")
    assert.same({ 0, -math.log(0.1001) }, { low, high })
  end)

  it("gives covariance and correlation in any units", function()
    local covariance, names = fit:covariance()
    assert.same({ "mu" }, names)
    assert.near(0.8, covariance[1][1], 0.06)
    assert.near(-covariance[1][1], 1e39 * fit:covariance { "mu", "minus" }[2][1], 1e-12)
    assert.equal(0, fit:covariance { "mu", "one" }[1][2])
    local rho = fit:correlation(fit.names)
    assert.near(POSTERIOR_SD / math.sqrt(math.exp(0.8) - 1), rho[1][2], 0.05)
    assert.near(-1, rho[3][1], 1e-12)
    assert.is_true(rho[1][4] ~= rho[1][4])
  end)

  it("gives pulls and shrinkage, from genprior or from exact moments", function()
    for _, pulls in ipairs { fit:pulls(), fit:pulls { prior_mean = { 0 }, prior_sd = { mu = 2 } } } do
      assert.equal(pulls[1], pulls.mu)
      assert.near(1.2, pulls.mu.pull, 0.07)
      assert.near(0.8, pulls.mu.shrinkage, 0.02)
      assert.matches("shrinkage\nmu ", tostring(pulls))
    end
  end)

  describe("reweighted", function()
    it("is the posterior under the other prior", function()
      local tighter = fit:reweight(function(p) return mc.normal.logpdf(p.mu, 1, 1) end)
      local row = tighter:summary().mu
      assert.near(2, row.mean, 5 * row.mcse_mean)
      assert.near(math.sqrt(0.5), row.sd, 0.025)
      assert.near(2 + math.sqrt(0.5), tighter:quantile("mu", 0.841345), 0.05)
      assert.near(-2, 1e39 * tighter:summary().minus.mean, 5e39 * tighter:summary().minus.mcse_mean)
      -- 1 / E[w^2] for these two normal densities.
      assert.near(math.sqrt(0.5 * 1.1) / 0.8 * math.exp(-0.16 / 1.1), tighter.ess / 10000, 0.02)
      assert.is_true(tighter.reliable)
    end)

    it("keeps its digits under a far narrower prior", function()
      local function lognormal(sd) return function(x) return mc.lognormal.logpdf(x, 0, sd) end end
      local vague = { params = mc.positive(), logprior = lognormal(15), loglik = function() return 0 end }
      local row = mc.sample(vague, { seed = 1 }):reweight(lognormal(1)):summary().theta
      assert.near(math.exp(0.5), row.mean, math.min(5 * row.mcse_mean, 0.6))
    end)

    it("is the fit itself under the same prior", function()
      local same = fit:reweight(fit.model.logprior)
      assert.is_true(same.reliable)
      for field, value in pairs(same:summary().growth) do
        assert.near(fit:summary().growth[field], value, 1e-9, field)
      end
    end)

    it("leaves out what the prior rules out, and says when too little is left", function()
      local cut = fit:reweight(function(p) return p.mu > 2 and fit.model.logprior(p) or -math.huge end)
      assert.is_true(cut:quantile("mu", 0) > 2)
      assert.matches("NOT RELIABLE", tostring(fit:reweight(function(p) return mc.normal.logpdf(p.mu, 12, 1) end)))
      assert.error_matches(function() fit:reweight(function() return -math.huge end) end, "rules out every draw")
      assert.error_matches(function() fit:reweight(function() return 0 / 0 end) end, "gave NaN at draw 1")
    end)
  end)

  describe("checked against replicas", function()
    local function observation(_, data) return data.y end
    local P_ABOVE = 0.32736 -- a replica is N(2.4, sqrt 1.8), and this is its chance of exceeding 3

    it("gives the Bayesian p-value, the same each time", function()
      local check = fit:predictive_check(observation)
      assert.near(P_ABOVE, check.p_value, 0.024)
      assert.near(0.0047, check.se, 0.0005)
      assert.same(check.replicated, fit:predictive_check(observation).replicated)
      assert.not_same(check.replicated, fit:predictive_check(observation, { seed = 2 }).replicated)
      assert.equal(check.replicated[77], fit:predict()[77].y)
      assert.equal(10, #fit:predict { draws = 10 })
    end)

    it("uses the log likelihood by default", function()
      -- P(|z| <= |3 - mu|), with 3 - mu ~ N(0.6, sqrt 0.8), by quadrature.
      local expected = 0
      for step = -6000, 6000 do
        local residual = step / 1000
        expected = expected + mc.normal.pdf(residual, 0.6, POSTERIOR_SD) * mc.chisq.cdf(residual ^ 2, 1) / 1000
      end
      assert.near(expected, fit:predictive_check().p_value, 0.025)
    end)

    it("keeps the observations from a gendata that fills in the table it is handed", function()
      local model = normal_model()
      function model.gendata(p, data)
        data.y = mc.normal.draw(p.mu, 1)
        return data
      end
      local in_place = sample(model)
      assert.equal(fit:predictive_check(observation).p_value, in_place:predictive_check(observation).p_value)
      assert.same(fit:predict { draws = 3 }, in_place:predict { draws = 3 })
    end)

    it("reports a misfit, a statistic that tests nothing, and one that is no number", function()
      local function distance(_, data) return math.abs(data.y - 3) end
      assert.matches("MISFIT: the statistic is smaller", tostring(fit:predictive_check(distance, { draws = 200 })))
      assert.matches("tests nothing", tostring(fit:predictive_check(function() return 1 end, { draws = 200 })))
      assert.error_matches(function() fit:predictive_check(function() end) end, "gave nil for the observed data")
    end)
  end)

  it("is the same fit after saving and loading, in each shape of state", function()
    local prefix = os.tmpname()
    local function round_trip(original, opts)
      local paths = original:save(prefix)
      local loaded = mc.load(paths, opts)
      for _, path in ipairs(paths) do
        os.remove(path)
      end
      assert.equal(tostring(original), tostring(loaded))
      assert.same({ pcall(original.state, original, 9) }, { pcall(loaded.state, loaded, 9) })
      assert.same({ original.acceptance, original.divergences }, { loaded.acceptance, loaded.divergences })
      return loaded
    end
    finally(function() os.remove(prefix) end)
    local loaded = round_trip(fit, { model = normal_model(), data = fit.data })
    assert.equal(fit:predictive_check().p_value, loaded:predictive_check().p_value)
    assert.equal(fit:pulls().mu.pull, loaded:pulls().mu.pull)
    assert.error_matches(function() loaded:extend(1) end, "holds only draws")
    round_trip(mc.sample(function(x) return -x ^ 2 end, { init = 0, draws = 50, thin = 2, seed = 1 }))
    local named = { names = { "a.b", "c" }, logprior = function(x) return -x[1] ^ 2 - x[2] ^ 2 end }
    round_trip(mc.sample(named, { init = { 0, 0 }, fixed = { c = 1 }, draws = 50, seed = 1 }))
    local ragged = { stepMCMC = function() return { mc.normal.draw(0, 1, 2), { math.random() }, ["a:b"] = 1 } end }
    round_trip(mc.sample(ragged, { init = ragged.stepMCMC(), draws = 50, seed = 1 }))
    local word = { stepMCMC = function() return ("a"):rep(math.random(9)) end, derived = string.len }
    local lengths = round_trip(mc.sample(word, { init = "a", seed = 1 }))
    assert.is_true(lengths.converged)
    assert.error_matches(function() lengths:state(1) end, "keeps only derived values")
    local matrix = { params = { B = mc.interval(0, 1, 2, 3) }, logprior = function(p) return p.B[1][2] end }
    round_trip(mc.sample(matrix, { kernel = mc.slice {}, draws = 50, seed = 1 }))
  end)
end)
