local mc = require "ergodic"
local near = require "spec.support.near"

local huge, nan = math.huge, 0 / 0

local function refuses(message, ...)
  local ok, raised = pcall(...)
  assert.is_false(ok)
  assert.matches(message, raised, 1, true)
end

describe("a family", function()
  it("draws a number, or an array when given n or an array", function()
    assert.equal("float", math.type(mc.normal.draw(0, 1)))
    assert.same({}, mc.normal.draw(0, 1, 0))
    assert.equal(1, #mc.normal.draw(0, 1, 1))
    assert.equal(1000, #mc.normal.draw(0, 1, 1e3))
    near({ 10, 20 }, mc.normal.draw({ 10, 20 }, 1e-12))
    near({ 10, 20 }, mc.normal.draw({ 10, 20 }, 1e-12, 2))
  end)

  it("gives counts as Lua integers, while they fit", function()
    for _, count in ipairs {
      mc.poisson.draw(3), mc.poisson.draw(1e18), mc.poisson.draw(3, 500)[9], mc.bernoulli.draw(0.5),
      mc.integer.draw(-3, 3), mc.categorical.draw { 1, 2 }, mc.multinomial.draw(5, { 1, 2 })[1],
      mc.binomial.quantile(0.3, 9, 0.5),
    } do
      assert.equal("integer", math.type(count))
    end
    near(1e30, mc.poisson.draw(1e30))
  end)

  it("sums log densities over arrays, and maps the other functions", function()
    near(-math.log(2 * math.pi) - math.log(2) - 0.5 - 1 / 8, mc.normal.logpdf({ 1, 2 }, { 0, 1 }, { 1, 2 }))
    near(-3, mc.poisson.logpdf(0, { 1, 2 }))
    assert.equal(0, mc.normal.logpdf({}, 0, 1))
    near({ 0.25, 0.25 }, mc.uniform.pdf({ 1, 2 }, 0, 4))
    near({ 0.5, 0.25 }, mc.uniform.cdf(1, 0, { 2, 4 }))
    near({ 3, 2 }, mc.uniform.isf({ 0.25, 0.5 }, 0, 4))
  end)

  it("gives the same on a long array as number by number", function()
    mc.seed(1)
    local probabilities = mc.uniform.draw(0, 1, 1500)
    for k = 0, 30 do
      probabilities[2 * k + 1], probabilities[2 * k + 2] = mc.binomial.cdf(k, 30, 0.5), mc.binomial.sf(k, 30, 0.5)
    end
    local values = mc.integer.draw(-2, 32, 1500)
    values[1], values[2], values[3] = 14.5, huge, 15 - 2 ^ -49
    local calls = { pdf = values, cdf = values, sf = values, quantile = probabilities, isf = probabilities }
    for name, inputs in pairs(calls) do
      local expected = {}
      for i, input in ipairs(inputs) do
        expected[i] = mc.binomial[name](input, 30, 0.5)
      end
      assert.same(expected, mc.binomial[name](inputs, 30, 0.5))
    end
  end)

  it("has log density -inf outside its support, and NaN at NaN", function()
    for _, logpdf in ipairs {
      mc.gamma.logpdf(-1, 2, 1), mc.beta.logpdf(1.5, 2, 2), mc.poisson.logpdf(0.5, 1), mc.binomial.logpdf(4, 3, 0.5),
      mc.normal.logpdf(huge, 0, 1), mc.lognormal.logpdf(0, 0, 1), mc.inverse_gamma.logpdf(0, 1, 1),
      mc.bernoulli.logpdf(2, 0.5), mc.integer.logpdf(7, 1, 6), mc.truncated_normal.logpdf(-1, 0, 1, 0, 1),
      mc.poisson.logpdf(1, 0), mc.binomial.logpdf(1, 3, 0), mc.binomial.logpdf(1, 3, 1),
      mc.negative_binomial.logpdf(1, 3, 1), mc.poisson_log.logpdf(1, -huge), mc.categorical.logpdf(3, { 1, 1 }),
      mc.binomial.logpdf(200, 400, 0), mc.poisson.logpdf(200, 0),
    } do
      assert.equal(-huge, logpdf)
    end
    local logpdf = mc.normal.logpdf(nan, 0, 1)
    assert.is_true(logpdf ~= logpdf)
  end)

  it("takes certain outcomes", function()
    assert.same({ 0, 0, 0, 0, 0 }, {
      mc.binomial.logpdf(0, 5, 0), mc.binomial.logpdf(5, 5, 1), mc.binomial.logpdf(0, 0, 1),
      mc.geometric.logpdf(0, 1), mc.bernoulli_logit.logpdf(1, huge),
    })
    assert.same({ 0, 5, 0, 0, 4 }, {
      mc.poisson.draw(0), mc.binomial.draw(5, 1), mc.geometric.draw(1), mc.negative_binomial.draw(2, 1),
      mc.integer.draw(4, 4),
    })
  end)

  it("inverts a discrete cdf exactly at its steps", function()
    for k = 0, 20 do
      assert.equal(k, mc.poisson.quantile(mc.poisson.cdf(k, 4.5), 4.5))
      assert.equal(k, mc.negative_binomial.isf(mc.negative_binomial.sf(k, 2.5, 0.3), 2.5, 0.3))
    end
    assert.equal(2, mc.binomial.quantile(0.5, 5, 0.5))
    assert.same({ 1, 3, 4, 6 }, mc.integer.quantile({ 0, 0.5, 0.51, 1 }, 1, 6))
    assert.same({ 0, 0, 1 }, mc.bernoulli.quantile({ 0.1, 0.7, 0.71 }, 0.3))
    assert.equal(huge, mc.poisson.quantile(1, 2))
  end)

  it("names an invalid parameter, at the caller's line", function()
    refuses("distributions_spec.lua:", function() mc.normal.draw(0, -1) end)
    refuses("mc.normal.draw: sd must be positive and finite, got -1", mc.normal.draw, 0, -1)
    refuses("mc.gamma.logpdf: rate[2] must be positive and finite, got NaN", mc.gamma.logpdf, 1, 1, { 1, nan })
    refuses("sd must be positive", mc.normal.draw, 0, 0, 0)
    for _, sd in ipairs { 0, -1, huge, nan } do
      refuses("mc.normal.logpdf: sd must be positive", mc.normal.logpdf, 0, 0, sd)
    end
    refuses("size must be a whole number", mc.binomial.draw, 2.5, 0.5)
    refuses("lo must be below hi", mc.uniform.cdf, 0, 1, 1)
    refuses("the probability must be from 0 to 1, got 1.5", mc.normal.quantile, 1.5, 0, 1)
  end)

  it("rejects a sampler's proposal that has an invalid parameter", function()
    for _, logpdf in ipairs {
      function(s) return mc.normal.logpdf(1, 0, s) end,
      function(s) return mc.normal.logpdf({ 1, 2 }, 0, { 1, s }) end,
      function(s) return mc.categorical.logpdf(1, { 1, s }) end,
      function(s) return mc.dirichlet.logpdf({ 0.5, 0.5 }, { 1, s }) end,
      function(s) return mc.mvnormal({ 0 }, { { s } }):logpdf { 1 } end,
      function(s) return mc.wishart.logpdf({ { 1 } }, s, { { 1 } }) end,
    } do
      local fit = mc.sample(function(s) return logpdf(s) - s * s end,
        { init = 1, kernel = mc.metropolis { scale = 3 }, chains = 1, warmup = 0, draws = 200, seed = 1 })
      assert.is_true(math.min(table.unpack(fit:draws("theta"))) > 0)
      assert.is_true(fit.acceptance > 0)
    end
  end)

  it("refuses arguments of the wrong shape", function()
    refuses("sd must be a number or an array of numbers, got nil", mc.normal.draw, 0)
    refuses("mean must be a number or an array of numbers, got string", mc.normal.draw, "0", 1)
    refuses("takes at most 3 arguments, got 4", mc.normal.logpdf, 0, 0, 1, true)
    refuses("same length", mc.normal.logpdf, { 1, 2, 3 }, { 1, 2 }, 1)
    refuses("n is 3, but the parameters have 2 items", mc.normal.draw, { 1, 2 }, 1, 3)
    refuses("n must be a whole number from 0 to 100000000", mc.normal.draw, 0, 1, 1e13)
    refuses("x[2] must be a number, got table", mc.normal.logpdf, { 1, { 2 } }, 0, 1)
    refuses("named fields", mc.normal.logpdf, { y = 1 }, 0, 1)
    refuses("has an item at 0", mc.normal.logpdf, { [0] = 1, 2, 3 }, 0, 1)
    refuses("has an item at 0", mc.sum, { [0] = 1, [1] = 1, [2] = 1 })
    refuses("plain array", mc.normal.logpdf, setmetatable({}, { __index = { 1, 2, 3 } }), 0, 1)
    for length = 3, 40 do
      for hole = 1, length - 1 do
        local backwards = {}
        for i = length, 1, -1 do
          backwards[i] = i ~= hole and 1 or nil
        end
        assert.has_error(function() mc.sum(backwards) end)
      end
    end
    refuses("has an item at 5", mc.normal.logpdf, { 1, 2, [5] = 3 }, 0, 1)
    refuses("plain array", mc.sum, setmetatable({}, { __len = function() return 3 end }))
  end)
end)

describe("where GSL fails", function()
  it("log densities do not", function()
    near(-800 - 0.5 * math.log(2 * math.pi), mc.normal.logpdf(40, 0, 1))
    assert.equal(0, mc.poisson.logpdf(0, 0))
  end)

  it("a large incomplete gamma does not abort", function()
    near(0.15841352503158, mc.gamma.sf(1001001, 1e6, 1))
  end)

  it("quantiles invert their tails at extreme shapes", function()
    for _, case in ipairs {
      { "gamma", 0.05, 1 }, { "gamma", 1e10, 1 }, { "beta", 0.05, 1e5 }, { "beta", 1e8, 1e9 }, { "beta", 3, 1e12 },
      { "student_t", 0.1, 0, 1 }, { "student_t", 1e12, 0, 1 },
    } do
      local family = mc[case[1]]
      for _, p in ipairs { 1e-12, 0.01, 0.4, 0.9 } do
        near(p, family.cdf(family.quantile(p, table.unpack(case, 2)), table.unpack(case, 2)), 1e-8)
        near(p, family.sf(family.isf(p, table.unpack(case, 2)), table.unpack(case, 2)), 1e-8)
      end
    end
  end)

  it("gamma and exponential take a rate, and geometric counts from 0", function()
    near(4, mc.exponential.pdf(0, 4))
    near(1 - math.exp(-4), mc.gamma.cdf(1, 1, 4))
    near(0.25, mc.geometric.pdf(0, 0.25))
  end)

  it("seeds keep all 64 bits, and 0 is a seed of its own", function()
    local seen = {}
    for _, seed in ipairs { 0, 4357, 1, 1 + (1 << 32), 1 << 32, math.mininteger } do
      mc.seed(seed)
      local first = mc.normal.draw(0, 1)
      mc.seed(seed)
      assert.equal(first, mc.normal.draw(0, 1))
      assert.is_nil(seen[first])
      seen[first] = true
    end
  end)

  it("normal draws do not tie", function()
    mc.seed(2)
    local seen, ties = {}, 0
    for _, draw in ipairs(mc.normal.draw(0, 1, 400000)) do -- 32 bits would give about 20 ties
      ties, seen[draw] = ties + (seen[draw] or 0), 1
    end
    assert.equal(0, ties)
  end)

  it("an indefinite or NaN covariance is an error", function()
    refuses("cov must be positive definite", mc.mvnormal, { 0, 0 }, { { 1, 2 }, { 2, 1 } })
    refuses("cov must be positive definite", mc.mvnormal, { 0, 0 }, { { 0.1, 0.3 }, { 0.3, 0.9 } })
    refuses("cov must be finite", mc.mvnormal, { 0, 0 }, { { 1, nan }, { nan, 1 } })
  end)
end)

describe("mc.categorical", function()
  it("normalises its weights and counts from 1", function()
    local weights = { 2, 0, 6, 0 }
    near(math.log(0.25 * 0.75 * 0.75), mc.categorical.logpdf({ 1, 3, 3 }, weights))
    assert.same({ 0, 0.25, 0, 0 }, mc.categorical.pdf({ 0, 1, 1.5, 2 }, weights))
    assert.same({ 0, 0.25, 0.25, 1, 1 }, mc.categorical.cdf({ 0, 1, 2.5, 3, 9 }, weights))
    assert.same({ 1, 0.75, 0 }, mc.categorical.sf({ 0, 1, 3 }, weights))
    assert.same({ 1, 3, 3 }, mc.categorical.quantile({ 0.25, 0.26, 1 }, weights))
    assert.same({ 1, 3, 3 }, mc.categorical.isf({ 0.75, 0.74, 0 }, weights))
    near(0.5, mc.categorical.pdf(1, { 1e308, 1e308 }))
    refuses("weights must have a positive item", mc.categorical.draw, { 0, 0 })
    refuses("weights[2] must be finite and at least 0", mc.categorical.draw, { 1, -1 })
  end)
end)

describe("the families of vectors and matrices", function()
  local cov, precision = { { 4, 2 }, { 2, 3 } }, { { 3 / 8, -2 / 8 }, { -2 / 8, 4 / 8 } }

  it("have the Dirichlet density", function()
    near(math.log(60 * 0.3 * 0.25), mc.dirichlet.logpdf({ 0.2, 0.3, 0.5 }, { 1, 2, 3 }))
    near({ 4.5, 7.5 }, mc.dirichlet.pdf({ { 0.2, 0.3, 0.5 }, { 0, 0.5, 0.5 } }, { 1, 2, 3 }))
    near(mc.beta.logpdf(0.25, 1e12, 3e12), mc.dirichlet.logpdf({ 0.25, 0.75 }, { 1e12, 3e12 }))
    assert.equal(-huge, mc.dirichlet.logpdf({ 0.5, 0.6 }, { 1, 1 }))
    assert.equal(-huge, mc.dirichlet.logpdf({ -0.5, 1.5 }, { 1, 1 }))
    refuses("x must have 2 items, got 3", mc.dirichlet.logpdf, { 0.2, 0.3, 0.5 }, { 1, 1 })
  end)

  it("have the multinomial mass", function()
    near(12 * 0.2 * 0.3 * 0.25, mc.multinomial.pdf({ 1, 1, 2 }, 4, { 0.2, 0.3, 0.5 }))
    near(mc.binomial.logpdf(1e12, 4e12, 0.25), mc.multinomial.logpdf({ 1e12, 3e12 }, 4e12, { 1, 3 }))
    near(1, mc.multinomial.pdf({ 0, 3 }, 3, { 0, 1 }))
    assert.equal(-huge, mc.multinomial.logpdf({ 1, 1 }, 3, { 1, 1 }))
  end)

  it("have one normal density from a covariance, a precision or the canonical form", function()
    local expected = -math.log(2 * math.pi) - 0.5 * math.log(8) - 0.5 * 11 / 8
    for _, normal in ipairs {
      mc.mvnormal({ 1, 2 }, cov), mc.mvnormal_precision({ 1, 2 }, precision),
      mc.mvnormal_canonical({ -1 / 8, 6 / 8 }, precision),
    } do
      near({ 1, 2 }, normal:mean())
      near(expected, normal:logpdf { 2, 1 })
      near(2 * expected, normal:logpdf { { 2, 1 }, { 0, 3 } })
      assert.equal(-huge, normal:logpdf { huge, huge })
    end
    refuses("cov must be symmetric", mc.mvnormal, { 0, 0 }, { { 1, 0.5 }, { 0, 1 } })
    refuses("cov[2] must have 2 items, got 1", mc.mvnormal, { 0, 0 }, { { 1, 0 }, { 1 } })
    refuses("with a colon", mc.mvnormal({ 0 }, { { 1 } }).logpdf, { 0 })
  end)

  it("factor a covariance in any units", function()
    local normal = mc.mvnormal({ 1910, 1e-39 }, { { 400, 2e-39 }, { 2e-39, 3e-80 } })
    near(mc.mvnormal({ 0, 0 }, cov):logpdf { 1, -1 } - math.log(1e-39), normal:logpdf { 1920, 9e-40 })
  end)

  it("have the Wishart densities", function()
    local x, df = { { 2, 1 }, { 1, 3 } }, 4.5
    local constant = df * math.log(2) + 0.5 * math.log(math.pi) + mc.lgamma(df / 2) + mc.lgamma((df - 1) / 2)
    near((df - 3) / 2 * math.log(5) - 14 / 16 - df / 2 * math.log(8) - constant, mc.wishart.logpdf(x, df, cov))
    near(df / 2 * math.log(8) - (df + 3) / 2 * math.log(5) - 14 / 10 - constant, mc.inverse_wishart.logpdf(x, df, cov))
    near(2 * mc.gamma.logpdf(3, 2.5, 0.25), mc.wishart.logpdf({ { { 3 } }, { { 3 } } }, 5, { { 2 } }))
    assert.equal(-huge, mc.wishart.logpdf({ { 1, 2 }, { 2, 1 } }, df, cov))
    refuses("df must be finite and above 1", mc.wishart.draw, 1, cov)
  end)
end)

describe("the helpers", function()
  it("keep their digits where the plain formulas lose them", function()
    near(math.log(24), mc.lgamma(5))
    near({ 1e-20, 1e-20 }, { mc.log1p(1e-20), mc.expm1(1e-20) })
    near({ -math.log(3), 2 ^ -48 }, mc.logit { 0.25, 0.5 + 2 ^ -50 })
    near({ 0.25, math.exp(-700), 1 }, mc.inv_logit { -math.log(3), -700, 800 })
    assert.same({ -huge, huge }, mc.logit { 0, 1 })
    near(1000 + math.log(2), mc.logsumexp { 1000, 1000, -huge })
    near(math.exp(-50), mc.logsumexp { 0, -50 })
    assert.same({ -huge, -huge, huge }, { mc.logsumexp {}, mc.logsumexp { -huge }, mc.logsumexp { huge, 1, huge } })
  end)

  it("sum, multiply and choose", function()
    local counting = {}
    for i = 1, 1001 do
      counting[i] = i
    end
    assert.equal(1001 * 1002 / 2, mc.sum(counting))
    assert.equal(1001 * 1002 * 2003 / 6, mc.dot(counting, counting))
    assert.same({ 5, 11, 17 }, mc.matvec({ { 1, 2 }, { 3, 4 }, { 5, 6 } }, { 1, 2 }))
    assert.same({ 3, 4, 4 }, { mc.if_less(1, 2, 3, 4), mc.if_less(2, 2, 3, 4), mc.if_less(nan, 2, 3, 4) })
    refuses("b must have 2 items, got 1", mc.dot, { 1, 2 }, { 1 })
    refuses("rows[2][1] must be a number, got string", mc.matvec, { { 1 }, { "x" } }, { 1 })
  end)
end)

describe("work on a large matrix", function()
  local dim, identity = 300, {}
  for i = 1, dim do
    identity[i] = mc.bernoulli.draw(0, dim)
    identity[i][i] = 1
  end

  local function hooks_during(f, ...)
    local count, thread = 0, coroutine.create(f)
    debug.sethook(thread, function() count = count + 1 end, "", 200)
    assert(coroutine.resume(thread, ...))
    return count
  end

  it("reaches a host's count hook for each row", function()
    assert.is_true(hooks_during(mc.mvnormal, identity[1], identity) > dim / 2)
    assert.is_true(hooks_during(mc.mvnormal_precision, identity[1], identity) > dim)
    assert.is_true(hooks_during(mc.wishart.draw, dim, identity) > 2 * dim)
    assert.is_true(hooks_during(mc.wishart.logpdf, identity, dim, identity) > 2 * dim)
  end)
end)
