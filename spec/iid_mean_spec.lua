local mc = require "ergodic"
local helpers = require "spec.support.iid"

local draws, each, contains, verdicts = helpers.draws, helpers.each, helpers.contains, helpers.verdicts
local check = mc.check_mc_iid_mean

describe("the iid mean test", function()
  it("reports the sample's mean and standard error", function()
    local result = check(function() return { 1, 2, 3, 6 } end, 2.5, { n = 4, maxseqsteps = 1 })
    assert.near(3, result.mean, 1e-14)
    assert.near(math.sqrt(14 / 3 / 4), result.se, 1e-14)
  end)

  it("says what is off, by how much, and which guarantee applies", function()
    local high = check(draws(mc.normal, 0.2, 1), 0, { seed = 5 })
    assert.same({ "fail", "approximate" }, { high.verdict, high.guarantee })
    contains(high, "the mean is too high by 0.", "standard error", "approximate", "seed = 5")
    local low = check(draws(mc.uniform, 0, 1), 0.55, { bounds = { 0, 1 }, seed = 5 })
    assert.same({ "fail", "exact" }, { low.verdict, low.guarantee })
    contains(low, "too low by 0.0", "exact")
  end)

  it("passes rare events and skewed draws", function()
    assert.equal(100, verdicts(check, 100, {}, draws(mc.bernoulli, 0.001), 0.001).pass)
    assert.equal(100, verdicts(check, 100, { bounds = { 0, 1 } }, draws(mc.bernoulli, 0.001), 0.001).pass)
    assert.equal(300, verdicts(check, 300, {}, draws(mc.lognormal, 0, 2), math.exp(2)).pass)
    assert.equal(100, verdicts(check, 100, {}, draws(mc.gamma, 0.001, 1), 0.001).pass)
  end)

  it("still catches a wrong mean of rare events and of skewed draws", function()
    assert.equal("fail", check(draws(mc.bernoulli, 0.001), 0.01, { bounds = { 0, 1 }, seed = 1 }).verdict)
    assert.equal("fail", check(draws(mc.bernoulli, 0.001), 0.01, { seed = 1 }).verdict)
    assert.equal("fail", check(draws(mc.lognormal, 0, 2), 1, { seed = 1 }).verdict)
    assert.equal("fail", check(draws(mc.exponential, 1), 1.2, { seed = 1 }).verdict)
  end)

  it("catches a shift of an eighth of an sd", function()
    assert.is_true(verdicts(check, 40, {}, draws(mc.normal, 0.125, 1), 0).fail >= 38)
  end)

  it("calls constant draws untested, unless bounds settle the matter", function()
    local zeros = each(function() return 0 end)
    assert.equal("untested", check(zeros, 0, { n = 10 }).verdict)
    contains(check(zeros, 0.5, { n = 10 }), "UNTESTED", "every draw was 0")
    assert.equal("pass", check(zeros, 0, { bounds = { 0, 1 } }).verdict)
    assert.equal("fail", check(zeros, 0.5, { bounds = { 0, 1 } }).verdict)
  end)

  it("does not pass a mean that looks wrong when the bounds are too loose to prove it", function()
    local result = check(draws(mc.normal, 1, 1), 0, { bounds = { -1e9, 1e9 }, n = 100, seed = 1 })
    assert.equal("untested", result.verdict)
  end)

  it("does not fail on rounding alone", function()
    mc.expect_mc_iid_mean(each(function() return math.random() < 0.5 and 0.1 + 0.2 or 0.3 end), 0.3, { seed = 1 })
  end)

  it("gives the same answer in any units", function()
    local plain = check(draws(mc.normal, 1.15, 1), 1, { seed = 2 })
    for _, unit in ipairs({ 1e-200, 1e-39, 1e200 }) do
      local scaled = check(draws(mc.normal, 1.15 * unit, unit), unit, { seed = 2 })
      assert.equal("fail", scaled.verdict)
      assert.near(math.log(plain.p_value), math.log(scaled.p_value), 1e-8)
    end
  end)

  it("fails at one NaN, infinity or value outside the bounds", function()
    local uniform = draws(mc.uniform, 0, 1)
    contains(check(helpers.spoiled(uniform, 0 / 0), 0.5), "FAIL", "draw 17 of the sampler's 1000 is NaN")
    contains(check(helpers.spoiled(uniform, math.huge), 0.5), "FAIL", "is inf")
    contains(check(helpers.spoiled(uniform, 1.5), 0.5, { bounds = { 0, 1 } }), "FAIL", "outside the bounds")
  end)

  it("names each misuse", function()
    local uniform = draws(mc.uniform, 0, 1)
    helpers.refuses("mean must be a finite number", check, uniform, 0 / 0)
    helpers.refuses("mean must lie within bounds", check, uniform, 2, { bounds = { 0, 1 } })
    helpers.refuses("bounds must be { lo, hi }", check, uniform, 0.5, { bounds = { 1, 0 } })
    helpers.refuses("returned 10 values", check, function() return uniform(10) end, 0.5)
  end)

  it("raises at most 73 false alarms in 1,000 seeds at level 0.05", function()
    helpers.few_alarms(check, { n = 200 }, draws(mc.normal, 0, 1), 0)
    helpers.few_alarms(check, { n = 200, bounds = { 0, 1 } }, draws(mc.bernoulli, 0.3), 0.3)
  end)

  it("keeps its level with heavy tails and rare events #slow", function()
    helpers.few_alarms(check, {}, draws(mc.lognormal, 0, 2), math.exp(2))
    helpers.few_alarms(check, {}, draws(mc.bernoulli, 0.001), 0.001)
  end)
end)
