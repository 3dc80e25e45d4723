local core = require "ergodic.core"
local mc = require "ergodic"
local helpers = require "spec.support.iid"

local draws, each, contains = helpers.draws, helpers.each, helpers.contains

local function normal_cdf(x) return mc.normal.cdf(x, 0, 1) end
local function identity(x) return x end

describe("the distribution of the KS distance", function()
  it("matches values from big-number arithmetic", function()
    local rows = mc.read_csv("spec/data/ks_one_sample.csv")
    assert.equal(61, #rows.n)
    for i, n in ipairs(rows.n) do
      assert.near(rows.p[i], core.kolmogorov_tail(n, rows.D[i]), 1e-10 * rows.p[i])
    end
  end)

  it("matches R's exact values past the switch to a series", function()
    local exact = { [0.3] = 0.99998838607956, [0.8] = 0.53993635322914, [1.7] = 0.0060653972178891,
      [2.001] = 0.00065099576502536 }
    for z, p in pairs(exact) do
      assert.near(p, core.kolmogorov_tail(4097, z / math.sqrt(4097)), 1e-7 * p)
    end
  end)

  it("matches Smirnov's whole sum, from R, in the tail at a million draws", function()
    for z, p in pairs({ [2.01] = 0.00061838564146, [3] = 3.0398127519e-08, [5] = 3.8436375474e-22 }) do
      assert.near(p, core.kolmogorov_tail(1000000, z / 1000), 1e-8 * p)
    end
  end)

  it("tends to Kolmogorov's limit, with its first correction", function()
    for _, z in ipairs({ 0.6, 1.2, 1.99 }) do
      local limit = 0
      for k = 1, 20 do
        limit = limit - 2 * (-1) ^ k * math.exp(-2 * k ^ 2 * (z + 1 / 6000) ^ 2)
      end
      assert.near(limit, core.kolmogorov_tail(1000000, z / 1000), 1e-5 * limit)
    end
  end)
end)

describe("the iid KS test", function()
  it("finds the distance that a full scan finds", function()
    mc.seed(1)
    for _ = 1, 60 do
      local n = mc.integer.draw(1, 3000)
      local values = mc.normal.draw(mc.uniform.draw(-0.05, 0.05), 1, n)
      local result = mc.check_mc_iid_ks(function() return values end, normal_cdf, { n = n, maxseqsteps = 1 })
      table.sort(values)
      local distance = 0
      for i, x in ipairs(values) do
        distance = math.max(distance, i / n - normal_cdf(x), normal_cdf(x) - (i - 1) / n)
      end
      assert.near(distance, result.distance, 1e-14)
      assert.near(core.kolmogorov_tail(n, distance), result.p_value, 1e-9)
    end
  end)

  it("calls the cdf for few of many draws", function()
    local calls = 0
    mc.expect_mc_iid_ks(draws(mc.uniform, 0, 1), function(x)
      calls = calls + 1
      return x
    end, { n = 200000, maxseqsteps = 1, seed = 1 })
    assert.is_true(calls < 10000)
  end)

  it("says what is off, by how much, and the seed", function()
    for _, case in ipairs({ { 0.2, 1, "high" }, { -0.2, 1, "low" }, { 0, 1.3, "wide" }, { 0, 0.6, "narrow" } }) do
      local result = mc.check_mc_iid_ks(draws(mc.normal, case[1], case[2]), normal_cdf, { seed = 7 })
      assert.equal("fail", result.verdict)
      contains(result, "the draws are too " .. case[3], "where the cdf gives", "seed = 7")
      assert.near(1, mc.sum(result.picture.expected), 1e-12)
      contains(mc.plot(result, { print = false }), "the draws")
    end
  end)

  it("passes draws that round to the end of the support", function()
    local flushed = each(function()
      local x = math.random() ^ 1000
      return x < 0x1p-1022 and 0 or x
    end)
    for seed = 1, 5 do
      local opts = { seed = seed }
      mc.expect_mc_iid_ks(draws(mc.beta, 0.05, 0.05), function(x) return mc.beta.cdf(x, 0.05, 0.05) end, opts)
      mc.expect_mc_iid_ks(draws(mc.gamma, 0.001, 1), function(x) return mc.gamma.cdf(x, 0.001, 1) end, opts)
      mc.expect_mc_iid_ks(flushed, function(x) return x ^ 0.001 end, opts)
      mc.expect_mc_iid_ks(each(function() return math.random() ^ -200 end), function(x) return 1 - x ^ -0.005 end, opts)
    end
  end)

  it("still fails a wrong sampler whose draws round", function()
    local result = mc.check_mc_iid_ks(draws(mc.gamma, 0.002, 1), function(x) return mc.gamma.cdf(x, 0.001, 1) end)
    assert.equal("fail", result.verdict)
  end)

  it("takes a cdf with jumps", function()
    local function cdf(x) return mc.poisson.cdf(math.floor(x), 3) end
    mc.expect_mc_iid_ks(draws(mc.poisson, 3), cdf, { seed = 1 })
    assert.equal("fail", mc.check_mc_iid_ks(draws(mc.poisson, 3.4), cdf, { seed = 1 }).verdict)
  end)

  it("gives the same answer in any units", function()
    local plain = mc.check_mc_iid_ks(draws(mc.normal, 0, 1), normal_cdf, { seed = 3 })
    local tiny = mc.check_mc_iid_ks(draws(mc.normal, 0, 1e-39), function(x) return normal_cdf(x * 1e39) end,
      { seed = 3 })
    assert.near(plain.p_value, tiny.p_value, 1e-10)
  end)

  it("fails at one NaN, infinity or value outside the support", function()
    for _, case in ipairs({ { 0 / 0, "draw 17 of" }, { math.huge, "above the cdf's" }, { -1, "below the cdf's" } }) do
      local sampler = helpers.spoiled(draws(mc.exponential, 1), case[1])
      local result = mc.check_mc_iid_ks(sampler, function(x) return mc.exponential.cdf(x, 1) end, { seed = 1 })
      assert.same({ "fail", 1000 }, { result.verdict, result.replicates })
      contains(result, case[2])
    end
  end)

  it("names each misuse", function()
    local uniform = draws(mc.uniform, 0, 1)
    local function refuses(text, ...) helpers.refuses(text, mc.check_mc_iid_ks, ...) end
    refuses("returned 999 values", function(n) return uniform(n - 1) end, identity)
    refuses("must return an array", math.random, identity)
    refuses('value 17 is "0.5"', helpers.spoiled(uniform, "0.5"), identity)
    refuses("it returned 7", uniform, function() return 7 end)
    refuses("it returned nil", uniform, function() end)
    refuses("it returned NaN", uniform, function() return 0 / 0 end)
    refuses("never decrease", uniform, function(x) return 1 - x end)
    refuses("cdf must be a function", uniform)
    refuses('did you mean "level"', uniform, identity, { levl = 0.1 })
    refuses("n * incn must be at most", uniform, identity, { n = 1e8 })
  end)

  it("replays math.random from the seed, and leaves the caller's sequence alone", function()
    math.randomseed(5)
    local expected = math.random()
    math.randomseed(5)
    local first = mc.expect_mc_iid_ks(each(math.random), identity, { seed = 2 })
    assert.equal(expected, math.random())
    assert.equal(first.p_value, mc.expect_mc_iid_ks(each(math.random), identity, { seed = 2 }).p_value)
  end)

  it("raises at most 73 false alarms in 1,000 seeds at level 0.05", function()
    helpers.few_alarms(mc.check_mc_iid_ks, { n = 200 }, draws(mc.normal, 0, 1), normal_cdf)
  end)
end)
