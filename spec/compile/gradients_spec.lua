local compile = require "ergodic.compile"
local mc = require "ergodic"
local support = require "spec.support.compiled"

-- Once as scalar steps, and once over enough data to run as vectors with a ragged end.
local function check_both_ways(term, dim)
  support.check(function(x) return term(x, 1) end, dim, 0.3, 0.7)
  local weights = mc.uniform.draw(0.8, 1.2, 37)
  support.check(function(x)
    local total = 0
    for i, weight in ipairs(weights) do
      local scaled = {}
      for k = 1, dim do
        scaled[k] = x[k] * weight
      end
      total = total + weight * term(scaled, i)
    end
    return total
  end, dim, 0.3, 0.7)
end

describe("recorded gradients", function()
  before_each(function() mc.seed(1) end)

  local operations = {
    arithmetic = function(x) return (x[1] * x[2] - 3) / (x[2] + 2) + 1 / x[1] - -x[2] end,
    powers = function(x) return x[1] ^ x[2] + 2 ^ x[1] + x[1] ^ 2.5 + x[2] ^ -3 + x[1] ^ 4 + x[2] ^ -0.5 + x[1] ^ 0 end,
    exponentials = function(x) return math.exp(x[1]) * math.log(x[2]) + math.log(x[1], 10) + math.log(x[1], x[2]) end,
    roots = function(x) return math.sqrt(x[1]) * math.abs(x[2] - 2) + math.abs(x[1]) end,
    trigonometry = function(x) return math.sin(x[1]) * math.cos(x[2]) + math.tan(x[1]) + math.rad(math.deg(x[2])) end,
    inverses = function(x) return math.asin(x[1]) * math.acos(x[2]) + math.atan(x[1]) + math.atan(x[1], -x[2]) end,
    extremes = function(x) return math.max(x[1], x[2] + 1, -1) * math.min(x[1] + 1, x[2], 5) + math.max(3, x[1]) end,
    if_less = function(x) return mc.if_less(x[1], 2, x[2] ^ 2, x[1]) + mc.if_less(2, x[1], math.log(-x[2]), x[1]) end,
    helpers = function(x) return mc.lgamma(x[1]) * mc.log1p(x[2]) + mc.expm1(x[1]) * mc.logit(x[2]) end,
    inv_logit = function(x) return mc.sum(mc.inv_logit({ x[1], -5 * x[2], 1 })) end,
    logsumexp = function(x) return mc.logsumexp({ x[1], 3 * x[2], 1, -math.huge, x[1] * x[2] }) end,
    products = function(x) return mc.dot(x, mc.matvec({ { 1, x[1] }, { 2, 3 } }, x)) end,
  }
  for name, term in pairs(operations) do
    it("are right for " .. name, function() check_both_ways(term, 2) end)
  end

  it("are right for the functions that Lua 5.3 had, where this Lua has them", function()
    for _, name in ipairs({ "cosh", "sinh", "tanh", "log10", "pow" }) do
      local f = math[name] or math.exp
      check_both_ways(function(x) return f(x[1] - 0.1, x[2]) end, 2)
    end
  end)

  local continuous = {
    normal = 2, exponential = 1, gamma = 2, inverse_gamma = 2, beta = 2, chisq = 1, student_t = 3, cauchy = 2,
    lognormal = 2, weibull = 2, logistic = 2, laplace = 2,
  }
  for name, count in pairs(continuous) do
    it("are right for " .. name .. ", in each argument and in all", function()
      for varying = 0, count + 1 do
        check_both_ways(function(x)
          local arguments = { 0.1, 0.9, 1.3, 2.1 }
          for k = 1, count + 1 do
            arguments[k] = (varying == 0 or varying == k) and (k == 1 and x[k] / 4 or x[k]) or arguments[k]
          end
          return mc[name].logpdf(table.unpack(arguments, 1, count + 1))
        end, count + 1)
      end
    end)
  end

  for _, name in ipairs({
    "normal", "lognormal", "cauchy", "weibull", "logistic", "laplace", "gamma", "inverse_gamma", "beta",
  }) do
    it("are right for the density and tails of " .. name, function()
      local family = mc[name]
      check_both_ways(function(x)
        return family.cdf(x[1] / 4, x[2], x[3]) * family.sf(0.95, x[1], x[2]) + family.pdf(x[1] / 4, x[2], x[3])
      end, 3)
    end)
  end

  local others = {
    uniform = function(x) return mc.uniform.logpdf(x[1], -x[2], 1 + x[3]) * mc.uniform.sf(x[1], -x[2], 1 + x[3]) end,
    exponential_tails = function(x) return mc.exponential.cdf(x[1], x[2]) * mc.exponential.sf(2, x[3]) end,
    student_t_tails = function(x) return mc.student_t.cdf(x[1], 9 * x[2], 1, x[3]) * mc.student_t.sf(1, 3, x[1], 2) end,
    chisq_tails = function(x) return mc.chisq.cdf(x[1], x[2]) * mc.chisq.sf(9 * x[3], 3) end,
    count_tails = function(x, i)
      local total, count = 0, i % 7 - 1.5
      for _, tail in ipairs({ "cdf", "sf" }) do
        total = 2 * total + mc.poisson[tail](count, x[1]) + mc.binomial[tail](count, 3, x[2])
          + mc.negative_binomial[tail](count, x[1], x[3]) + mc.geometric[tail](count, x[2])
      end
      return total
    end,
    large_counts = function(x)
      return mc.poisson.logpdf(1e6, 1e6 + 1e3 * x[1]) + mc.poisson_log.logpdf(1e5, 11.5 + x[2] / 100)
        + mc.binomial.logpdf(4e5, 1e6, 0.4 + x[3] / 1e3) + mc.poisson.logpdf(1e6, x[1]) / 1e6
    end,
    wishart = function(x)
      local matrix = { { 1 + x[2], x[3] }, { x[3], 2 } }
      return mc.wishart.logpdf(matrix, 2 + x[1], { { 2, x[1] }, { x[1], 1 } })
        + 2 * mc.inverse_wishart.logpdf({ { 2, 0.5 }, { 0.5, x[1] } }, 2 + x[2], matrix)
    end,
    truncated_normal = function(x)
      local logpdf = mc.truncated_normal.logpdf
      return logpdf(x[1], x[2], x[3], 0, math.huge) + logpdf(x[1], x[2], x[3], -math.huge, 1 + x[2])
        + logpdf(x[1], -9 * x[2], x[3], x[2] - 1, 1 + x[3]) + logpdf(x[1], 9 * x[2], x[3], 0, 1)
    end,
    bernoulli = function(x, i) return mc.bernoulli.logpdf(i % 2, x[1]) + mc.bernoulli_logit.logpdf(i % 2, x[2]) end,
    binomial = function(x, i) return mc.binomial.logpdf(i % 5, 4, x[1]) + mc.binomial_logit.logpdf(i % 5, 4, x[2]) end,
    poisson = function(x, i)
      return mc.poisson.logpdf(i % 4, x[1]) + mc.poisson_log.logpdf(i % 4, x[2])
        + mc.poisson.logpdf(i % 4, 3 * math.exp(x[3]))
    end,
    failures = function(x, i)
      return mc.negative_binomial.logpdf(i % 4, x[1], x[2]) + mc.geometric.logpdf(i % 4, x[3])
    end,
    categorical = function(x, i) return mc.categorical.logpdf({ i % 3 + 1, 2 }, x) end,
    multinomial = function(x) return mc.multinomial.logpdf({ { 1, 0, 3 }, { 2, 1, 1 } }, 4, x) end,
    dirichlet = function(x) return mc.dirichlet.logpdf({ x[1] / 2, x[2] / 2, 1 - x[1] / 2 - x[2] / 2 }, x) end,
    covariance = function(x)
      return mc.mvnormal({ x[1], 1 }, { { 1 + x[2], x[3] }, { x[3], 2 } }):logpdf({ 2, x[2] })
    end,
    precision = function(x)
      return mc.mvnormal_precision({ x[1], 1 }, { { 1 + x[2], x[3] }, { x[3], 2 } }):logpdf({ { 2, x[2] }, { 0, 1 } })
    end,
  }
  for name, term in pairs(others) do
    it("are right for " .. name, function() check_both_ways(term, 3) end)
  end

  for _, dim in ipairs({ 3, 21 }) do
    it("are right for a normal of dimension " .. dim, function()
      local cov, mean = {}, mc.normal.draw(0, 1, dim)
      for i = 1, dim do
        cov[i] = {}
        for j = 1, dim do
          cov[i][j] = (i <= 10) == (j <= 10) and 0.6 ^ math.abs(i - j) or 0
        end
      end
      local normal = mc.mvnormal(mean, cov)
      support.check(function(x)
        return normal:logpdf(x) + normal:logpdf({ x, mean }) * mc.mvnormal_precision(x, cov):logpdf(mean)
      end, dim, -1, 1)
    end)
  end

  it("are right for a Gaussian process, on one vector and on several", function()
    local times, y = mc.uniform.draw(0, 5, 13), mc.normal.draw(0, 1, 13)
    local function process(x)
      local mean, cov = {}, {}
      for i, s in ipairs(times) do
        mean[i], cov[i] = x[4] * s, {}
        for j, t in ipairs(times) do
          cov[i][j] = x[1] * math.exp(-((s - t) / x[2]) ^ 2) + (i == j and x[3] or 0)
        end
      end
      return mc.mvnormal(mean, cov)
    end
    local path = support.check(function(x) return 3 * process(x):logpdf(y) end, 4, 0.3, 0.7)
    assert.is_true(support.work(path).gaussian > 0)
    assert.is_not.equal(path:value({ 1, 1, -2, 0 }), path:value({ 1, 1, -2, 0 })) -- NaN: no covariance
    support.check(function(x) return process(x):logpdf({ y, times, y }) end, 4, 0.3, 0.7)
  end)

  describe("far into the tails", function()
    -- Each row: the density, a point, and the slope there in closed form.
    local cases = {
      normal = { function(x) return mc.normal.logpdf(x, 0, 1) end, 1e100, -1e100 },
      tiny_normal = { function(x) return mc.normal.logpdf(x, 1e-39, 1e-40) end, 3e-39, -2e41 },
      student_t = { function(x) return mc.student_t.logpdf(x, 3, 0, 1) end, 1e100, -4e-100 },
      cauchy = { function(x) return mc.cauchy.logpdf(x, 0, 1) end, 1e100, -2e-100 },
      logistic = { function(x) return mc.logistic.logpdf(x, 0, 1) end, 1e4, -1 },
      likely_logit = { function(x) return mc.bernoulli_logit.logpdf(1, x) end, 600, math.exp(-600) },
      unlikely_logit = { function(x) return mc.binomial_logit.logpdf(2, 5, x) end, 1e5, -3 },
      inv_logit = { function(x) return mc.inv_logit(x) end, 50, math.exp(-50) },
      logsumexp = { function(x) return mc.logsumexp({ x, 0 }) end, -500, math.exp(-500) },
      log1p = { function(x) return mc.log1p(x) / x end, 1e-5, -0.5 + 2e-5 / 3 },
      rare_event = { function(x) return mc.bernoulli.logpdf(1, x) end, 1e-200, 1e200 },
      -- The mean of an exponential of rate |m| is 1 / |m|, less a term in |m|^-3.
      truncated = { function(m) return mc.truncated_normal.logpdf(2, m, 1, 0, math.huge) end, -1e4, 2 - 1e-4 },
      pinned_root = { function(x) return math.sqrt(math.max(0, x)) + x end, -1, 1 },
    }
    for name, case in pairs(cases) do
      it("stay accurate for " .. name, function()
        local term, x, slope = table.unpack(case)
        local function copies(values)
          local total = 0
          for _, value in ipairs(values) do
            total = total + term(value)
          end
          return total
        end
        for _, count in ipairs({ 1, 24 }) do
          local point = mc.normal.draw(x, 1e-300, count)
          local compiled = assert(compile.density(copies, { point }))
          local _, gradient = compiled.paths[1]:gradient(point)
          assert.near(1, gradient[count] / slope, 1e-9)
        end
      end)
    end
  end)
end)
