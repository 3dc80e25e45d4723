local mc = require "ergodic"
local helpers = require "spec.support.iid"

local check, contains = mc.check_calibrated, helpers.contains

-- mu ~ N(0, 1) and four observations ~ N(mu, 1), so the posterior is N(sum / 5, 1 / 5).
local POSTERIOR_SD = math.sqrt(1 / 5)

local function simulator(fields)
  local model = fields or {}
  function model.genprior() return { mu = mc.normal.draw(0, 1) } end
  function model.gendata(p) return mc.normal.draw(p.mu, 1, 4) end
  return model
end

local function with_densities(sd)
  return simulator{
    logprior = function(p) return mc.normal.logpdf(p.mu, 0, 1) end,
    loglik = function(p, y) return mc.normal.logpdf(y, p.mu, sd) end,
  }
end

---A fit whose standardised draws are a stationary AR(1) chain, passed through `distort`.
local function fit_with(correlation, distort)
  return function(y)
    local states, z = {}, mc.normal.draw(0, 1)
    for i = 1, 10 do
      z = mc.normal.draw(correlation * z, math.sqrt(1 - correlation ^ 2))
      states[i] = { mu = mc.sum(y) / 5 + POSTERIOR_SD * (distort and distort(z) or z) }
    end
    return states
  end
end

local exact = fit_with(0)
local only_mu = simulator{ test = function(p) return p end }

describe("simulation-based calibration", function()
  it("passes an exact fit, however autocorrelated", function()
    for _, correlation in ipairs({ 0, 0.99, -0.9 }) do
      local result = mc.expect_calibrated(simulator(), { fit = fit_with(correlation), seed = 1 })
      assert.same({ 0, true }, { result.failed_fits, result.replicates >= 500 })
    end
  end)

  it("says how the draws are off", function()
    local faults = {
      ["too wide"] = function(z) return 1.5 * z end,
      ["too narrow"] = function(z) return 0.7 * z end,
      ["too high"] = function(z) return z + 0.4 end,
      ["too low"] = function(z) return z - 0.4 end,
    }
    for fault, distort in pairs(faults) do
      local result = check(only_mu, { fit = fit_with(0, distort), seed = 2 })
      assert.same({ "fail", "mu" }, { result.verdict, result.statistic })
      contains(result, fault, "where 50% is right", "seed = 2")
    end
  end)

  it("gives a failure a picture", function()
    local result = check(only_mu, { fit = fit_with(0, function(z) return z + 1 end), seed = 2 })
    assert.near(mc.normal.cdf(1, 0, math.sqrt(2)), result.picture.observed[1], 0.12)
    assert.matches("a draw of mu is above the true value", mc.plot(result, { print = false }))
  end)

  it("catches a fit that ignores the data, with no densities and no statistics given", function()
    local model = simulator()
    local function prior() return helpers.each(model.genprior)(10) end
    assert.equal("fail", check(model, { fit = prior, seed = 1 }).verdict)
  end)

  it("catches one also through the model's own test, and when the data tell only a scale", function()
    local function prior() return helpers.each(only_mu.genprior)(10) end
    contains(check(only_mu, { fit = prior, seed = 1 }), "FAIL", "ignores or misreads the data")
    local scale = {
      genprior = function() return mc.gamma.draw(2, 1) end,
      gendata = function(sd) return mc.normal.draw(0, sd) end,
    }
    contains(check(scale, { fit = function() return mc.gamma.draw(2, 1, 10) end, seed = 1 }), "FAIL", "is extreme")
  end)

  it("points at a seed inside the fit", function()
    local function seeded(y)
      mc.seed(1)
      return exact(y)
    end
    contains(check(simulator(), { fit = seeded, seed = 1 }), "FAIL", "if the fit sets a seed")
  end)

  it("fails a draw whose statistic is NaN", function()
    local model = simulator{ test = function(p) return math.sqrt(10 - p.mu) end }
    contains(check(model, { fit = function() return { { mu = 11 } } end, seed = 1 }), "FAIL", "is NaN")
  end)

  it("fails a fit that leaves out part of the state", function()
    local model = simulator()
    function model.genprior() return { mu = mc.normal.draw(0, 1), extra = mc.normal.draw(0, 1) } end
    contains(check(model, { fit = exact, seed = 1 }), "FAIL", "the fit's states have no extra")
  end)

  it("allows for ties", function()
    local coin = {
      genprior = function() return math.random() < 0.5 end,
      gendata = function(heads) return heads == (math.random() < 0.8) end,
    }
    local function believing(p)
      return function(seen) return helpers.each(function() return seen == (math.random() < p) end)(10) end
    end
    mc.expect_calibrated(coin, { fit = believing(0.8), seed = 1 })
    assert.equal("fail", check(coin, { fit = believing(0.6), seed = 1 }).verdict)
  end)

  it("is untested when no statistic varies", function()
    local result = check(simulator{ test = function() return 1 end }, { fit = exact, n = 20, seed = 1 })
    assert.equal("untested", result.verdict)
  end)

  it("is not misled by a fit that changes its data or reuses a table", function()
    local reused = {}
    local function careless(y)
      table.move(exact(y), 1, 10, 1, reused)
      y[1] = 100
      return reused
    end
    mc.expect_calibrated(simulator(), { fit = careless, seed = 1 })
  end)

  describe("with failed fits", function()
    local function failing_above(limit)
      return function(y)
        assert(y[1] < limit, "the optimiser gave up")
        return exact(y)
      end
    end

    it("counts and quotes them", function()
      local result = mc.expect_calibrated(simulator(), { fit = failing_above(2.5), seed = 1 })
      assert.near(mc.normal.sf(2.5, 0, math.sqrt(2)), result.failed_fits / result.replicates, 0.03)
      contains(result, result.failed_fits .. " of ", "the optimiser gave up")
    end)

    it("does not pass when there are too many", function()
      assert.equal("untested", check(simulator(), { fit = failing_above(0.5), seed = 1 }).verdict)
      mc.expect_calibrated(simulator(), { fit = failing_above(0.5), max_failed = 0.5, seed = 1 })
    end)

    it("raises when every fit fails", function()
      helpers.refuses("the optimiser gave up", check, simulator(), { fit = failing_above(-100) })
      helpers.refuses("no states", check, simulator(), { fit = function() return {} end })
    end)

    it("fails at a NaN draw", function()
      local result = check(simulator(), { fit = function(y)
        local states = exact(y)
        states[3].mu = y[1] > 2 and 0 / 0 or states[3].mu
        return states
      end, seed = 1 })
      contains(result, "FAIL", "NaN", "replicate")
    end)

    it("does not mistake an interruption for one", function()
      local calls = 0
      local function interrupted(y)
        calls = calls + 1
        if calls == 30 then
          debug.sethook(function()
            debug.sethook()
            error("interrupted!")
          end, "", 1)
        end
        return exact(y)
      end
      assert.error_matches(function() check(simulator(), { fit = interrupted }) end, "interrupted!")
    end)
  end)

  it("gives the same report for any number of workers", function()
    local function with(workers)
      return tostring(check(simulator(), { fit = fit_with(0, math.sin), seed = 1, workers = workers }))
    end
    assert.equal(with(nil), with(3))
  end)

  it("catches a likelihood whose sd is 1.6 times the simulator's", function()
    local result = check(with_densities(1.6), { seed = 1 })
    assert.equal("fail", result.verdict)
    assert.is_true(result.steps > result.replicates)
  end)

  it("passes our kernels, adaptation included #slow", function()
    for _, kernel in ipairs({ mc.nuts{}, mc.adaptive_metropolis{}, mc.slice{} }) do
      mc.expect_calibrated(with_densities(1), { kernel = kernel, n = 400, seed = 1 })
    end
  end)

  it("tests the model's stepMCMC, and the warm-up that it is given", function()
    local model = simulator()
    function model.stepMCMC(p, y, thinning)
      local mean, memory = mc.sum(y) / 5, 0.9 ^ thinning
      return { mu = mc.normal.draw(mean + memory * (p.mu - mean), POSTERIOR_SD * math.sqrt(1 - memory ^ 2)) }
    end
    mc.expect_calibrated(model, { warmup = 100, n = 300, seed = 1 })
    assert.equal("fail", check(model, { warmup = 0, thin = 1, draws = 5, init = { mu = 5 }, seed = 1 }).verdict)
  end)

  it("takes a fit from mc.sample", function()
    local model = with_densities(1)
    local function fit(y)
      return mc.sample(model, { data = y, kernel = mc.metropolis{ scale = 1 }, warmup = 50, draws = 20, chains = 2 })
    end
    mc.expect_calibrated(model, { fit = fit, n = 100, seed = 1 })
  end)

  it("names each misuse", function()
    helpers.refuses("genprior", check, { gendata = math.random }, { fit = exact })
    helpers.refuses("fit and kernel", check, simulator(), { fit = exact, kernel = mc.slice{} })
    helpers.refuses("must return an array of states", check, simulator(), { fit = function() return 3 end })
    helpers.refuses("must return an array of states", check, simulator(), { fit = function() return { mu = {} } end })
    helpers.refuses('did you mean "fit"', check, simulator(), { fitt = exact })
  end)

  it("raises at most 73 false alarms in 1,000 seeds at level 0.05 #slow", function()
    helpers.few_alarms(check, { fit = fit_with(0.9), n = 100, maxseqsteps = 4 }, only_mu)
  end)
end)
