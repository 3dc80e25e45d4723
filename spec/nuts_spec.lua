local mc = require "ergodic"

local function sample(model, opts)
  opts = opts or {}
  opts.kernel, opts.seed, opts.progress = opts.kernel or mc.nuts{}, opts.seed or 1, false
  return mc.sample(model, opts)
end

local function array(count, item)
  local values = {}
  for i = 1, count do
    values[i] = item(i)
  end
  return values
end

local function mean_of(fit, name)
  return mc.sum(fit:draws(name)) / fit:size()
end

-- Five Monte Carlo errors: a level of 6e-7 for each mean.
local function assert_moments(fit, name, mean, sd)
  local row = fit:summary()[name]
  assert.near(mean, row.mean, 5 * row.mcse_mean, name)
  assert.near(1, row.sd / sd, 0.15, name)
end

---A stationary autoregression, whose i-th coordinate has standard deviation i.
local function autoregression(dim, rho)
  return {
    params = { x = mc.real(dim) },
    logprior = function(p)
      local total = mc.normal.logpdf(p.x[1], 0, 1)
      for i = 2, dim do
        total = total + mc.normal.logpdf(p.x[i] / i, rho * p.x[i - 1] / (i - 1), math.sqrt(1 - rho ^ 2))
      end
      return total
    end,
  }
end

describe("NUTS's metric", function()
  local function assert_exact(model, metric, kind)
    local fit = sample(model, { kernel = mc.nuts{ metric = metric }, chains = 1, draws = 200 })
    assert.equal(("nuts (%s metric)"):format(kind), fit.kernel)
    for i, variance in ipairs(fit.chains[1].inverse_metric) do
      assert.near(1, variance / i ^ 2, 1e-4)
    end
    assert.is_true(mean_of(fit, "n_leapfrog__") < 10)
  end

  it("is the exact variances of independent normals", function()
    assert_exact(autoregression(6, 0), "auto", "diagonal")
  end)

  it("is the exact covariance of a few correlated ones", function()
    assert_exact(autoregression(3, 0.999), "auto", "dense")
    assert_exact(autoregression(3, 0.999), "dense", "dense")
    assert_exact(autoregression(3, 0.999), "low_rank", "low-rank")
  end)

  it("is the exact covariance of more correlated ones than draws could show", function()
    assert_exact(autoregression(80, 0.95), "auto", "dense")
  end)

  it("has low rank when one direction among many is narrow", function()
    local fit = sample({
      params = { x = mc.real(500) },
      logprior = function(p) return mc.normal.logpdf(p.x, 0, 1) + mc.normal.logpdf(mc.sum(p.x), 0, 0.5) end,
    }, { chains = 1, draws = 50 })
    assert.equal("nuts (low-rank metric)", fit.kernel)
    -- That direction has a standard deviation of 0.022, which a diagonal metric's steps cannot exceed twice.
    assert.is_true(fit.chains[1].step_size > 0.15)
  end)
end)

describe("NUTS", function()
  it("recovers the moments under every constraint", function()
    local fit = sample({
      params = { r = mc.real(), g = mc.positive(), b = mc.interval(2, 4), s = mc.simplex(3), o = mc.ordered(2) },
      logprior = function(p)
        return mc.logistic.logpdf(p.r, 1, 2) + mc.gamma.logpdf(p.g, 3, 2) + mc.beta.logpdf(p.b / 2 - 1, 2, 3)
          + mc.dirichlet.logpdf(p.s, { 1, 2, 3 }) + mc.normal.logpdf(p.o, 0, 1)
      end,
    })
    assert.is_true(fit.converged)
    assert_moments(fit, "r", 1, 2 * math.pi / math.sqrt(3))
    assert_moments(fit, "g", 1.5, math.sqrt(3) / 2)
    assert_moments(fit, "b", 2.8, 0.4)
    assert_moments(fit, "s[1]", 1 / 6, math.sqrt(5 / 252))
    assert_moments(fit, "s[3]", 1 / 2, math.sqrt(1 / 28))
    assert_moments(fit, "o[2]", 1 / math.sqrt(math.pi), math.sqrt(1 - 1 / math.pi))
  end)

  it("converges in any units", function()
    local means, sds = { 1910.4, 0, 1e-39, 1e12, -3e30 }, { 10.8, 1e6, 1e-40, 1, 1e29 }
    for seed = 1, 3 do
      local fit = sample({
        params = { x = mc.real(5), tiny = mc.positive() },
        logprior = function(p) return mc.normal.logpdf(p.x, means, sds) + mc.normal.logpdf(p.tiny, 1e-39, 1e-40) end,
      }, { seed = seed })
      assert.is_true(fit.converged)
      assert_moments(fit, "tiny", 1e-39, 1e-40)
      for i, mean in ipairs(means) do
        assert_moments(fit, ("x[%d]"):format(i), mean, sds[i])
      end
    end
  end)

  it("converges on a quadratic in calendar years", function()
    local fit = sample({
      params = { b = mc.real(3), sigma = mc.positive() },
      logprior = function(p)
        local total = 0
        for year = 1950, 2009 do
          local y = 300 + 0.01 * (year - 1950) ^ 2
          total = total + mc.normal.logpdf({ y - 1, y + 1 }, p.b[1] + p.b[2] * year + p.b[3] * year ^ 2, p.sigma)
        end
        return total
      end,
    })
    assert.is_true(fit.converged)
    assert.near(0.01, fit:summary()["b[3]"].mean, 5 * fit:summary()["b[3]"].mcse_mean)
  end)

  it("takes more trajectories for each draw where one mixes slowly", function()
    local banana = {
      params = { a = mc.real(), b = mc.real() },
      logprior = function(p) return mc.normal.logpdf(p.a, 0, 1) + mc.normal.logpdf(p.b, p.a ^ 2, 0.5) end,
    }
    local sizes = array(5, function(seed)
      local fit = sample(banana, { seed = seed })
      assert_moments(fit, "a", 0, 1)
      return fit:summary().a.ess_bulk
    end)
    assert.is_true(mc.sum(sizes) / #sizes > 1000) -- single trajectories give about 350
  end)

  it("finds a support far from zero, and takes its walls for no divergence", function()
    local fit = sample({
      params = { x = mc.real() },
      logprior = function(p) return mc.uniform.logpdf(p.x, 1000, 2000) end,
    }, { draws = 2000 })
    assert.equal(0, fit.divergences)
    assert_moments(fit, "x", 1500, 1000 / math.sqrt(12))
  end)

  it("finds narrow supports of different magnitudes", function()
    local fit = sample({
      params = { a = mc.real(), b = mc.real() },
      logprior = function(p)
        return mc.uniform.logpdf({ p.a, p.b }, { 60, 0.1 }, { 80, 0.5 })
          + mc.normal.logpdf({ p.a, p.b }, { 70, 0.3 }, { 2, 0.02 })
      end,
    })
    assert_moments(fit, "a", 70, 2)
  end)

  it("keeps to max_depth and step_size, and reports steps that diverge", function()
    local model = autoregression(2, 0)
    local fit = sample(model, { kernel = mc.nuts{ max_depth = 3, step_size = 0.01 }, draws = 50 })
    assert.near(0.01, mean_of(fit, "stepsize__"), 1e-12)
    assert.near(3, mean_of(fit, "treedepth__"), 0.1)
    assert.equal(7, math.max(table.unpack(fit:draws("n_leapfrog__"))))
    assert.is_true(sample(model, { kernel = mc.nuts{ step_size = 100 }, draws = 50 }).divergences > 150)
  end)

  it("reports an energy of half a unit a dimension above minus the log density", function()
    local fit = sample(autoregression(4, 0))
    assert.near(2, mean_of(fit, "energy__") + mean_of(fit, "lp__"), 0.15)
  end)

  it("aims at the acceptance that it is given", function()
    for _, acceptance in ipairs({ 0.6, 0.95 }) do
      local fit = sample(autoregression(4, 0), { kernel = mc.nuts{ acceptance = acceptance }, warmup = 2000 })
      assert.near(acceptance, fit.acceptance, 0.04)
    end
  end)

  it("carries on exactly from a chain saved at any stage of warm-up", function()
    for _, model in ipairs({ autoregression(4, 0.9), autoregression(36, 0.9) }) do
      local opts = { kernel = mc.nuts{}, seed = 1, warmup = 40 }
      local whole, pieces = mc.chain(model, opts), mc.chain(model, opts)
      whole:advance(49)
      for _ = 1, 7 do
        pieces = mc.restore(model, pieces:save())
        pieces:advance(7)
      end
      assert.same(whole:state(), pieces:state())
    end
  end)

  it("runs with a warm-up of any length", function()
    for warmup = 0, 12 do
      local fit = sample(autoregression(3, 0.5), { warmup = warmup, chains = 1, draws = 50 })
      assert.is_true(fit:summary()["x[1]"].sd > 0.3)
    end
  end)
end)

describe("NUTS on hierarchical models", function()
  local Y, SE = { 28, 8, -3, 7, -1, 1, 18, 12 }, { 15, 10, 16, 11, 9, 11, 10, 18 }

  local function schools(centred)
    return {
      params = { mu = mc.real(), tau = mc.positive(), x = mc.real(8) },
      logprior = function(p)
        local effects = centred and p.x or array(8, function(j) return p.mu + p.tau * p.x[j] end)
        return mc.normal.logpdf(p.mu, 0, 5) + mc.cauchy.logpdf(p.tau, 0, 5) + mc.normal.logpdf(Y, effects, SE)
          + mc.normal.logpdf(p.x, centred and p.mu or 0, centred and p.tau or 1)
      end,
    }
  end

  -- By quadrature, with the effects integrated out.
  local function moments_of_tau()
    local sums = { 0, 0, 0 }
    for tau = 0.05, 100, 0.1 do
      local sds = array(8, function(j) return math.sqrt(SE[j] ^ 2 + tau ^ 2) end)
      for mu = -20, 30 do
        local weight = mc.normal.pdf(mu, 0, 5) * mc.cauchy.pdf(tau, 0, 5) * math.exp(mc.normal.logpdf(Y, mu, sds))
        sums = { sums[1] + weight, sums[2] + weight * tau, sums[3] + weight * tau ^ 2 }
      end
    end
    local mean = sums[2] / sums[1]
    return mean, math.sqrt(sums[3] / sums[1] - mean ^ 2)
  end

  local funnel = {
    params = { v = mc.real(), x = mc.real(9) },
    logprior = function(p) return mc.normal.logpdf(p.v, 0, 3) + mc.normal.logpdf(p.x, 0, math.exp(p.v / 2)) end,
  }

  it("converges without divergences when they are not centred", function()
    local fit = sample(schools(false))
    assert.is_true(fit.converged)
    assert.equal(0, fit.divergences)
    assert_moments(fit, "tau", moments_of_tau())
  end)

  it("reports the neck of a funnel that holds little mass", function()
    local fit = sample({
      params = { mu = mc.real(), tau = mc.positive(), x = mc.real(8) },
      logprior = function(p)
        return mc.normal.logpdf(p.mu, 0, 5) + mc.cauchy.logpdf(p.tau, 0, 5) + mc.normal.logpdf(p.x, p.mu, p.tau)
          + mc.normal.logpdf(Y, p.x, array(8, function(j) return 0.45 * SE[j] end))
      end,
    }, { draws = 4000 })
    assert.is_false(fit.converged)
    assert.is_true(fit.divergences > 0)
  end)

  it("converges when they are centred, well measured and in large units", function()
    local y = array(30, function(j) return 5000 + 300 * mc.normal.quantile((j - 0.5) / 30, 0, 1) end)
    for seed = 1, 3 do
      local fit = sample({
        params = { mu = mc.real(), tau = mc.positive(), x = mc.real(#y) },
        logprior = function(p) return mc.normal.logpdf(p.x, p.mu, p.tau) + mc.normal.logpdf(y, p.x, 50) end,
      }, { seed = seed })
      assert.is_true(fit.converged)
      assert.near(5000, fit:summary().mu.mean, 5 * fit:summary().mu.mcse_mean)
    end
  end)

  it("never calls a wrong answer converged when they are centred #slow", function()
    for _, case in ipairs({ { funnel, "v", 0, 3 }, { schools(true), "tau", moments_of_tau() } }) do
      for seed = 1, 20 do
        local fit = sample(case[1], { seed = seed })
        if fit.converged then
          assert_moments(fit, table.unpack(case, 2))
        end
      end
    end
  end)
end)
