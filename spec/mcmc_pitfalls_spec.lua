-- Correct samplers that a test might reject, broken ones that it might pass, and misuse.
-- All at the default level, 1e-5.

local mc = require "ergodic"
local samplers = require "spec.support.samplers"

local exact, with, normal = samplers.exact, samplers.with, mc.normal.draw

local function stepping(step)
  return with(exact(), { stepMCMC = step })
end

samplers.each_test(function(check, name)
  local function assert_verdict(verdict, model, opts)
    local result = check(model, opts)
    assert.equal(verdict, result.verdict, tostring(result))
    assert.equal(verdict == "pass", result.ok)
    return result
  end

  describe(name .. " passes a correct sampler", function()
    it("whose statistic is the likelihood of 15 observations", function()
      assert_verdict("pass", {
        genprior = function() return normal(0, 1) end,
        gendata = function(t) return normal(t, 1, 15) end,
        stepMCMC = function(_, y) return normal(mc.sum(y) / 16, 0.25) end,
        test = function(t, y) return math.exp(mc.normal.logpdf(y, t, 1)) end,
      })
    end)

    it("in any units, with the same evidence", function()
      local function in_units(unit)
        return assert_verdict("pass", with(exact(), { test = function(t) return t * unit end })).p_value
      end
      assert.equal(in_units(1), in_units(2 ^ -30))
      assert.equal(in_units(1), in_units(2 ^ -130))
    end)

    it("whose draws round to 0 and 1", function()
      local function draw() return mc.beta.draw(0.01, 0.01) end
      assert_verdict("pass", { genprior = draw, stepMCMC = draw })
    end)

    it("that mixes slowly, by thinning more", function()
      local result = assert_verdict("pass", samplers.autoregressive(0.98), { thinning = false })
      assert.is_true(result.thinning >= 20) -- 0.98^34 is a half
    end)

    it("with automatic thinning, beside statistics that are constant or of the data alone", function()
      local model = with(exact(), { test = function(t, y) return { t = t, y = y, one = 1 } end })
      local message = tostring(assert_verdict("pass", model, { thinning = false, n = 100 }))
      assert.matches("Constant, so not tested: one", message)
      assert.matches("Never moved, so not tested: y", message)
    end)

    it("with infinite and boolean statistics", function()
      assert_verdict("pass", with(exact(), { test = function(t) return { t > 1 and math.huge or t, t > 0 } end }))
    end)

    it("whose closures share and spoil their tables", function()
      local shared = { 0 }
      assert_verdict("pass", {
        genprior = function()
          shared[1] = normal(0, 1)
          return shared
        end,
        gendata = function(t)
          local y = { normal(t[1], 1) }
          t[1] = 99
          return y
        end,
        stepMCMC = function(t, y)
          t[1] = y[1] / 2 + 0.6 * (t[1] - y[1] / 2) + normal(0, 0.8 * math.sqrt(0.5))
          y[1] = 99
          return t
        end,
        test = function(t, y)
          local values = { t[1], t[1] - y[1] }
          t[1] = 99
          return values
        end,
      })
    end)

    it("whose test returns the state itself", function()
      assert_verdict("pass", with(samplers.autoregressive(0.5, 2), { test = function(x) return x end }))
    end)

    it("that rounds otherwise than the prior, on a simplex", function()
      assert_verdict("pass", {
        genprior = function() return mc.dirichlet.draw({ 1, 1, 1 }) end,
        stepMCMC = function()
          local a, b = mc.beta.draw(1, 2), mc.uniform.draw(0, 1)
          return { a, (1 - a) * b, 1 - a - (1 - a) * b }
        end,
        logprior = function(p) return math.log(2 * mc.sum(p)) end,
      })
    end)
  end)

  describe(name .. " does not pass", function()
    it("a step that returns its input", function()
      local result = assert_verdict("untested", stepping(function(t) return t end), { n = 50 })
      assert.matches("never moved", tostring(result))
    end)

    it("a step that only rounds its input", function()
      assert_verdict("untested", stepping(function(t) return t * 3 / 3 end), { n = 50 })
    end)

    it("a model whose statistics are all constant", function()
      local model = with(exact(), { test = function(t) return math.exp(-1e4 - t * t) end })
      assert.matches("every statistic is constant", tostring(assert_verdict("untested", model, { n = 50 })))
    end)

    it("a step that ignores the data, with no test given", function()
      assert_verdict("fail", stepping(function() return normal(0, 1) end))
    end)

    it("a step that returns NaN or infinity", function()
      for _, value in ipairs({ 0 / 0, math.huge }) do
        local result = assert_verdict("fail", stepping(function() return { inner = { value } } end))
        assert.matches("stepMCMC returned .* in replicate 1\n", tostring(result))
        assert.equal(1, result.replicates)
      end
    end)

    it("a step that returns NaN while the thinning is chosen", function()
      assert_verdict("fail", stepping(function() return 0 / 0 end), { thinning = false })
    end)
  end)

  describe(name, function()
    it("replays from its seed, math.random too, and leaves the host's sequences alone", function()
      local model = { genprior = math.random, stepMCMC = function() return math.random() ^ 1.1 end }
      math.randomseed(5)
      mc.seed(5)
      local first = check(model)
      local after = { math.random(0), normal(0, 1) }
      assert.same(first, check(model))
      assert.are_not.equal(first.p_value, check(model, { seed = 2 }).p_value)
      math.randomseed(5)
      mc.seed(5)
      assert.same({ math.random(0), normal(0, 1) }, after)
    end)

    it("counts every step", function()
      local steps, model = 0, exact()
      local result = check(stepping(function(t, y, thinning)
        steps = steps + thinning
        return model.stepMCMC(t, y)
      end), { thinning = false, n = 50 })
      assert.equal(steps, result.steps)
    end)
  end)
end)

describe("misuse", function()
  local function assert_refused(pattern, model, opts, test)
    local ok, message = pcall(function() mc[test or "check_mcmc"](model, opts) end)
    assert.is_false(ok)
    assert.matches("mcmc_pitfalls_spec.lua:%d+: .*" .. pattern, message)
  end

  it("of an option is named at the user's line", function()
    assert_refused("thinning must be a whole number", exact(), { thinning = 0 })
    assert_refused("p must be a number above 0", exact(), { p = 0 }, "check_mcmc_reversible")
    assert_refused('did you mean "thinning"', exact(), { thining = 3 })
    assert_refused("the limit is", exact(), { n = 1e8, method = "gandy_scott" })
  end)

  it("of the model is named at the user's line", function()
    assert_refused("the model must be a table", nil)
    assert_refused("has no genprior", with(exact(), { genprior = false }))
    assert_refused('did you mean "stepMCMC"', with(exact(), { stepMCMC = false, stepMcmc = print }))
    assert_refused("has no gendata", with(exact(), { gendata = false, loglik = print }))
    assert.error_matches(function() mc.check_mcmc(with(exact(), { gendata = false })) end, "has no gendata")
    assert_refused("stepMCMC returned nil", stepping(function() end))
    assert_refused("genprior returned a state that holds NaN", with(stepping(print), {
      genprior = function() return 0 / 0 end, gendata = false,
    }))
    assert_refused("ratio is NaN", with(exact(), { test = function(t) return { ratio = math.log(t) } end }))
    assert_refused("test must return numbers", with(exact(), { test = function() return "high" end }))
  end)

  it("inside a closure keeps its own message and line, and leaves the module usable", function()
    assert_refused("my mistake.*replay with seed = 3", stepping(function() error("my mistake") end), { seed = 3 })
    local thrown = {}
    assert.equal(thrown, select(2, pcall(mc.check_mcmc, stepping(function() error(thrown) end))))
    mc.expect_mcmc(exact(), { thinning = 1, seed = 1 })
  end)
end)
