local core = require "ergodic.core"
local mc = require "ergodic"
local helpers = require "spec.support.iid"

local draws, each, contains = helpers.draws, helpers.each, helpers.contains

local function binomial_cells(size, p)
  local prob = {}
  for k = 0, size do
    prob[k + 1] = mc.binomial.pdf(k, size, p)
  end
  return prob
end

local function equal_cells(count)
  return each(function() return 1 / count end)(count)
end

describe("the iid chi-square test", function()
  it("has exact binomial tails", function()
    -- 2 * pbinom in R.
    for _, case in ipairs({ { 2, 10, 0.5, 0.109375 }, { 3, 1000, 1e-6, 3.320855962e-10 },
      { 498000, 1000000, 0.5, 6.360933750e-05 } }) do
      assert.near(case[4], core.binomial_p_value(case[1], case[2], case[3]), 1e-7 * case[4])
    end
  end)

  it("agrees with Pearson's statistic when the cells are large", function()
    local counts, values = { 25300, 24800, 25100, 24800 }, {}
    for cell, count in ipairs(counts) do
      for _ = 1, count do
        values[#values + 1] = cell
      end
    end
    local result = core.cells_test(core.iid_sample(values, 1, 4), equal_cells(4), 1)
    assert.equal(3, result.freedom)
    assert.near(7.2, result.chi_square, 0.05)
  end)

  it("passes correct samplers with tiny cells", function()
    for _, case in ipairs({ { 20, 0.5 }, { 10, 0.1 } }) do
      local counts = helpers.verdicts(mc.check_mc_iid_chisq, 500, {}, draws(mc.binomial, case[1], case[2]),
        binomial_cells(case[1], case[2]))
      assert.equal(500, counts.pass)
    end
  end)

  it("has valid p-values far into the tail #slow", function()
    local prob, small = binomial_cells(10, 0.1), { [1e-2] = 0, [1e-3] = 0, [1e-4] = 0 }
    mc.seed(1)
    for _ = 1, 200000 do
      local p_value = core.cells_test(core.iid_sample(mc.binomial.draw(10, 0.1, 50), 0, 10), prob, 0).p_value
      for threshold, count in pairs(small) do
        small[threshold] = count + (p_value <= threshold and 1 or 0)
      end
    end
    for threshold, count in pairs(small) do
      assert.is_true(count <= mc.binomial.isf(1e-4, 200000, threshold))
    end
  end)

  it("says which value is off, by how much, and the seed", function()
    local result = mc.check_mc_iid_chisq(draws(mc.categorical, { 3, 3, 4, 6 }), { 0.2, 0.2, 0.3, 0.3 },
      { first = 1, seed = 4 })
    assert.same({ "fail", "value 4" }, { result.verdict, result.statistic })
    contains(result, "the value 4 is too common", "are expected", "seed = 4")
    assert.same({ "1", "2", "3", "4" }, result.picture.labels)
    assert.near(6 / 16, result.picture.observed[4], 0.06)
  end)

  it("catches a small error in a binomial's probability", function()
    local counts = helpers.verdicts(mc.check_mc_iid_chisq, 20, {}, draws(mc.binomial, 5, 0.6), binomial_cells(5, 0.63))
    assert.is_true(counts.fail >= 18)
  end)

  it("catches a rare value that is too common, though its cell is pooled", function()
    local sampler = each(function() return math.random() < 0.004 and 20 or mc.binomial.draw(20, 0.5) end)
    local result = mc.check_mc_iid_chisq(sampler, binomial_cells(20, 0.5), { seed = 1 })
    assert.same({ "fail", "value 20" }, { result.verdict, result.statistic })
  end)

  it("catches a fault that alternates over many cells", function()
    local even = each(function() return 2 * math.random(0, 4999) end)
    assert.equal("fail", mc.check_mc_iid_chisq(even, equal_cells(10000), { seed = 1 }).verdict)
    mc.expect_mc_iid_chisq(draws(mc.integer, 0, 9999), equal_cells(10000), { seed = 1 })
  end)

  it("fails at one impossible value", function()
    local sampler = each(function() return 2 * math.random(0, 1) end)
    mc.expect_mc_iid_chisq(sampler, { 0.5, 0, 0.5 }, { seed = 1 })
    for _, value in ipairs({ -1, 3, 1, 0.5, 1e-300, math.huge, 0 / 0 }) do
      local result = mc.check_mc_iid_chisq(helpers.spoiled(sampler, value), { 0.5, 0, 0.5 }, { seed = 1 })
      assert.same({ "fail", 0 }, { result.verdict, result.p_value })
      contains(result, "draw 17 of")
    end
  end)

  it("takes booleans, negative values and a single cell", function()
    mc.expect_mc_iid_chisq(each(function() return math.random() < 0.3 end), { 0.7, 0.3 }, { seed = 1 })
    mc.expect_mc_iid_chisq(draws(mc.integer, -2, 1), equal_cells(4), { first = -2, seed = 1 })
    mc.expect_mc_iid_chisq(each(function() return 0 end), { 1 }, { seed = 1 })
  end)

  it("names each misuse", function()
    local coin = draws(mc.bernoulli, 0.5)
    local function refuses(text, ...) helpers.refuses(text, mc.check_mc_iid_chisq, ...) end
    refuses("sums to 0.9", coin, { 0.5, 0.4 })
    refuses("sums to 0", coin, {})
    refuses("prob[1] must be a probability", coin, { -0.5, 1.5 })
    refuses("prob[2] must be a probability, got NaN", coin, { 1, 0 / 0 })
    refuses("starts at index 1", coin, { [0] = 0.5, 0.5 })
    refuses("first must be a whole number", coin, { 0.5, 0.5 }, { first = 0.5 })
    refuses("returned 1001 values", function(n) return coin(n + 1) end, { 0.5, 0.5 })
  end)

  it("raises at most 73 false alarms in 1,000 seeds at level 0.05", function()
    helpers.few_alarms(mc.check_mc_iid_chisq, { n = 200 }, draws(mc.binomial, 10, 0.1), binomial_cells(10, 0.1))
  end)
end)
