-- Draws against cdfs, which distributions_oracle_spec checks. Each comparison has level 2e-6.
local goodness = require "spec.support.goodness"
local mc = require "ergodic"

local huge = math.huge

local cases = {
  { "normal", 1910.4, 10.8 }, { "normal", 1e-39, 1e-40 }, { "uniform", -2, 5 }, { "uniform", -1e308, 1e308 },
  { "exponential", 2.5 }, { "lognormal", 1, 2 }, { "weibull", 0.7, 3 }, { "weibull", 0.002, 1e100 },
  { "cauchy", 1, 2 }, { "logistic", 1, 2 }, { "laplace", 1, 2 },
  { "gamma", 0.001, 1e-100 }, { "gamma", 0.3, 2 }, { "gamma", 1, 1 }, { "gamma", 7.5, 0.1 }, { "gamma", 1e18, 1 },
  { "inverse_gamma", 3, 2 }, { "inverse_gamma", 0.001, 0.001 }, { "chisq", 1 }, { "chisq", 40 },
  { "beta", 2, 5 }, { "beta", 0.5, 0.5 }, { "beta", 0.05, 0.05 }, { "beta", 0.001, 0.001 }, { "beta", 1e-300, 3e-300 },
  { "beta", 0.01, 1e9 }, { "beta", 1e12, 3e12 },
  { "student_t", 0.01, 0, 1 }, { "student_t", 1, 0, 1 }, { "student_t", 4, 1, 2 }, { "student_t", 1e20, 0, 1 },
  { "truncated_normal", 0, 1, -0.3, 0.6 }, { "truncated_normal", 1, 2, 0, huge }, { "truncated_normal", 0, 1, 0, 1.1 },
  { "truncated_normal", 0, 1, 0.2, 2 }, { "truncated_normal", 0, 1, 40, huge },
  { "truncated_normal", 1e8, 1, -huge, 0 }, { "truncated_normal", 0, 1, 9, 9.000001 },
  { "bernoulli", 0.3 }, { "bernoulli_logit", -2 }, { "integer", -3, 7 }, { "integer", -2 ^ 53, 2 ^ 53 },
  { "poisson", 0.01 }, { "poisson", 9.9 }, { "poisson", 10 }, { "poisson", 137.5 }, { "poisson", 4.5e9 },
  { "poisson", 1e10 }, { "poisson", 1e15 }, { "poisson_log", 3 },
  { "binomial", 7, 0.8 }, { "binomial", 20, 0.5 }, { "binomial", 1000, 0.97 }, { "binomial", 1e4, 0.3 },
  { "binomial", 1e9, 0.5 }, { "binomial", 1e15, 0.3 }, { "binomial", 1e18, 3e-18 }, { "binomial_logit", 50, 1 },
  { "binomial_logit", 1e15, 33 }, { "negative_binomial", 0.01, 0.001 }, { "negative_binomial", 3, 0.4 },
  { "negative_binomial", 1e10, 0.5 }, { "geometric", 0.3 }, { "geometric", 1e-12 },
}

local function check_case(case, n)
  local family, arguments = mc[case[1]], { table.unpack(case, 2) }
  arguments[#case] = n
  goodness.family(family.draw(table.unpack(arguments)), family, table.unpack(case, 2))
  -- With a parameter for each draw, no family inverts its cdf.
  arguments[1] = {}
  for i = 1, n do
    arguments[1][i] = case[2]
  end
  goodness.family(family.draw(table.unpack(arguments)), family, table.unpack(case, 2))
end

local function map(items, f)
  local results = {}
  for i, item in ipairs(items) do
    results[i] = f(item)
  end
  return results
end

describe("draws", function()
  before_each(function() mc.seed(20) end)

  for _, case in ipairs(cases) do
    it(("follow %s(%s)"):format(case[1], table.concat(case, ", ", 2)), function() check_case(case, 30000) end)
  end

  it("follow every family in larger samples #slow", function()
    for _, case in ipairs(cases) do
      check_case(case, 300000)
    end
  end)

  it("follow the pieces of a quantile in a long array", function()
    goodness.family(mc.cauchy.draw(1, 2, 200000), mc.cauchy, 1, 2)
    goodness.family(mc.truncated_normal.draw(1, 2, 0, 3, 200000), mc.truncated_normal, 1, 2, 0, 3)
  end)

  it("follow each of several Poisson means in one array", function()
    local means, logs, by_mean = { 0.005, 0.06, 3, 31.9, 32, 500 }, {}, {}
    for i = 1, 120000 do
      logs[i] = math.log(means[i % #means + 1])
    end
    for i, count in ipairs(mc.poisson_log.draw(logs)) do
      by_mean[logs[i]] = by_mean[logs[i]] or {}
      table.insert(by_mean[logs[i]], count)
    end
    for _, mean in ipairs(means) do
      goodness.family(by_mean[math.log(mean)], mc.poisson, mean)
    end
  end)

  it("follow the Poisson one at a time", function()
    for _, mean in ipairs { 0.3, 9.9, 10 } do
      goodness.family(map(mc.normal.draw(0, 1, 30000), function() return mc.poisson.draw(mean) end), mc.poisson, mean)
    end
  end)

  it("reach the normal's tail beyond the ziggurat's last layer", function()
    goodness.at({ -4.2, -3.7, 3.7, 4.2 }, mc.normal.draw(0, 1, 3000000), function(x) return mc.normal.cdf(x, 0, 1) end)
  end)

  it("have the binomial's variance at size 1e9", function()
    local deviations = map(mc.binomial.draw(1e9, 0.5, 100000), function(k) return k - 5e8 end)
    assert.near(1, mc.dot(deviations, deviations) / 100000 / 2.5e8, 5 * math.sqrt(2 / 100000))
  end)

  it("follow categorical weights, and avoid those of 0", function()
    goodness.at({ 1, 2, 3, 4, 5 }, mc.categorical.draw({ 0, 1, 0, 5, 4, 0 }, 30000),
      function(k) return ({ 0, 0.1, 0.1, 0.6, 1 })[k] end)
  end)

  it("have the Dirichlet's beta margins, and sum to 1", function()
    for _, alpha in ipairs { { 0.5, 2, 7 }, { 0.001, 0.002, 0.001 }, { 1e-310, 2e-310, 1e-310 }, { 1e9, 1e9, 0.3 } } do
      local draws = mc.dirichlet.draw(alpha, 10000)
      goodness.family(map(draws, function(x) return x[2] end), mc.beta, alpha[2], alpha[1] + alpha[3])
      assert.near(10000, mc.sum(map(draws, mc.sum)), 1e-9)
    end
  end)

  it("have the multinomial's binomial margins, and sum to its size", function()
    local draws = mc.multinomial.draw(60, { 1, 0, 5, 4, 0 }, 10000)
    goodness.family(map(draws, function(x) return x[3] end), mc.binomial, 60, 0.5)
    goodness.family(map(draws, function(x) return x[1] + x[4] end), mc.binomial, 60, 0.5)
    assert.equal(600000, mc.sum(map(draws, mc.sum)))
  end)

  local cov = { { 3, 2, 1 }, { 2, 4, 2 }, { 1, 2, 3 } }
  local precision = { { 0.5, -0.25, 0 }, { -0.25, 0.5, -0.25 }, { 0, -0.25, 0.5 } }
  local directions = { { 1, 0, 0 }, { 0, 0, 1 }, { 1, -2, 0.5 } }
  local function form(matrix, direction) return mc.dot(direction, mc.matvec(matrix, direction)) end

  it("of a multivariate normal are normal in every direction", function()
    for _, normal in ipairs { mc.mvnormal({ 1, 2, 3 }, cov), mc.mvnormal_precision({ 1, 2, 3 }, precision) } do
      for _, direction in ipairs(directions) do
        goodness.family(mc.matvec(normal:draw(20000), direction), mc.normal,
          mc.dot(direction, { 1, 2, 3 }), math.sqrt(form(cov, direction)))
      end
    end
  end)

  it("of the Wishart families have gamma and inverse gamma quadratic forms", function()
    local plain, inverse = mc.wishart.draw(3.5, cov, 10000), mc.inverse_wishart.draw(3.5, cov, 10000)
    for _, direction in ipairs(directions) do
      local function along(matrix) return form(matrix, direction) end
      goodness.family(map(plain, along), mc.gamma, 3.5 / 2, 0.5 / along(cov))
      goodness.family(map(inverse, along), mc.inverse_gamma, (3.5 - 2) / 2, 0.5 * along(cov))
    end
  end)
end)
