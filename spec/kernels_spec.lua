local mc = require "ergodic"

-- Means must lie within 4.5 Monte Carlo errors: a level of 7e-6 for each.
local function assert_mean(fit, name, want)
  local row = fit:summary()[name]
  assert.is_true(row.ess_bulk > 200, name .. " hardly moved")
  assert.near(want, row.mean, 4.5 * row.mcse_mean, name)
end

local function normal(x, mean, sd)
  return mc.normal.logpdf(x, mean, sd)
end

local every_constraint = {
  params = {
    r = mc.real(), s = mc.positive(), p = mc.interval(2, 5), n = mc.interval(-math.huge, 1),
    o = mc.ordered(2), w = mc.simplex(3),
  },
  logprior = function(q)
    return normal(q.r, 3, 2) + mc.gamma.logpdf(q.s, 3, 2) + mc.beta.logpdf((q.p - 2) / 3, 2, 4)
      + mc.gamma.logpdf(1 - q.n, 2, 1) + normal(q.o, 0, 1) + mc.dirichlet.logpdf(q.w, { 1, 2, 3 })
  end,
  derived = function(q) return { r2 = q.r ^ 2, s2 = q.s ^ 2, p2 = q.p ^ 2, o2 = q.o[2] ^ 2, w2 = q.w[3] ^ 2 } end,
}

local exact_moments = {
  r = 3, r2 = 13, s = 1.5, s2 = 3, p = 3, p2 = 9 + 2 / 7, n = -1, o2 = 1, w2 = 2 / 7,
  ["o[1]"] = -math.pi ^ -0.5, ["o[2]"] = math.pi ^ -0.5, ["w[1]"] = 1 / 6, ["w[2]"] = 1 / 3,
}

local function draw_r(q)
  q.r = mc.normal.draw(3, 2)
  return q
end

local function stretch_s(q)
  local log_factor = mc.normal.draw(0, 1)
  q.s = q.s * math.exp(log_factor)
  return q, log_factor
end

describe("under every constraint, exact moments come from", function()
  for name, case in pairs({
    metropolis = { mc.metropolis { scale = 0.6 }, thin = 25 },
    ["adaptive Metropolis"] = { mc.adaptive_metropolis {}, thin = 15 },
    slice = { mc.slice {} },
    NUTS = { mc.nuts {} },
    ["NUTS on finite differences"] = { mc.nuts {}, compile = false },
    ["a systematic scan"] = {
      mc.gibbs {
        draw_r, mc.metropolis { propose = stretch_s }, mc.nuts { on = { "w", "o" } }, mc.slice { on = { "p", "n" } },
      },
      thin = 3,
    },
    ["nested random scans"] = {
      mc.gibbs {
        mc.gibbs { draw_r, mc.adaptive_metropolis { on = { "s", "p" } } },
        mc.gibbs { mc.slice { on = { "n", "o", "s" } }, mc.nuts { on = { "w", "r" } }, scan = "random" },
        scan = "random",
      },
      thin = 8,
    },
  }) do
    it(name, function()
      local fit = mc.sample(every_constraint,
        { kernel = case[1], thin = case.thin, compile = case.compile, chains = 2, draws = 1000, seed = 1 })
      for quantity, want in pairs(exact_moments) do
        assert_mean(fit, quantity, want)
      end
    end)
  end
end)

describe("a frozen kernel", function()
  local model = {
    params = { mu = mc.real(), sigma = mc.positive() },
    genprior = function() return { mu = mc.normal.draw(0, 1), sigma = mc.gamma.draw(3, 2) } end,
    gendata = function(p) return mc.normal.draw(p.mu, p.sigma, 2) end,
    logprior = function(p) return normal(p.mu, 0, 1) + mc.gamma.logpdf(p.sigma, 3, 2) end,
    loglik = function(p, y) return normal(y, p.mu, p.sigma) end,
  }

  local function draw_mu(p, y)
    local precision = 1 + 2 / p.sigma ^ 2
    p.mu = mc.normal.draw((y[1] + y[2]) / p.sigma ^ 2 / precision, precision ^ -0.5)
    return p
  end

  for _, kernel in ipairs({
    mc.metropolis { cov = { { 1, 0.2 }, { 0.2, 0.5 } } },
    mc.adaptive_metropolis {},
    mc.slice {},
    mc.nuts {},
    mc.gibbs { draw_mu, mc.slice { on = "sigma" }, mc.adaptive_metropolis {}, scan = "random" },
  }) do
    it(kernel.name .. " is invariant and reversible at level 1e-5 #slow", function()
      mc.expect_mcmc(model, { kernel = kernel, thinning = 3, seed = 1 })
      mc.expect_mcmc_reversible(model, { kernel = kernel, thinning = 1, seed = 1 })
    end)
  end

  it("is invariant as a systematic scan", function()
    local kernel = mc.gibbs { draw_mu, mc.adaptive_metropolis { on = "sigma" } }
    mc.expect_mcmc(model, { kernel = kernel, thinning = 3, seed = 1 })
  end)

  it("fails with a missing Hastings term", function()
    local function propose(p)
      p.sigma = p.sigma * math.exp(mc.normal.draw(0, 1))
      return p, 0
    end
    local kernel = mc.metropolis { propose = propose }
    assert.equal("fail", mc.check_mcmc(model, { kernel = kernel, thinning = 5, seed = 1 }).verdict)
  end)

  it("raises where the density is zero but the simulators go", function()
    local truncated = setmetatable({ logprior = function(p) return p.mu < 1 and model.logprior(p) or -math.huge end },
      { __index = model })
    assert.error_matches(function() mc.check_mcmc(truncated, { kernel = mc.slice {}, seed = 1 }) end, "disagree")
  end)
end)

describe("tuning", function()
  local physical = {
    params = { mass = mc.real(), xsec = mc.positive(), tiny = mc.real(), wide = mc.real() },
    logprior = function(p)
      return normal(p.mass, 1910.4, 10.8) + normal(p.xsec, 1e-39, 1e-40) + normal(p.tiny, 3e-20, 1e-21)
        + normal(p.wide, 0, 1e6)
    end,
  }

  for _, kernel in ipairs({ mc.adaptive_metropolis {}, mc.slice {} }) do
    it("of " .. kernel.name .. " does not depend on units", function()
      local fit = mc.sample(physical, { kernel = kernel, seed = 1 })
      assert.is_true(fit.converged)
      local moments = { mass = { 1910.4, 10.8 }, xsec = { 1e-39, 1e-40 }, tiny = { 3e-20, 1e-21 }, wide = { 0, 1e6 } }
      for name, want in pairs(moments) do
        assert_mean(fit, name, want[1])
        assert.near(1, fit:summary()[name].sd / want[2], 0.08)
      end
    end)

    it("of " .. kernel.name .. " finds a narrow ridge", function()
      local fit = mc.sample(function(x) return normal(x[1] + x[2], 0, 100) + normal(x[1] - x[2], 0, 0.01) end,
        { init = { 500, -300 }, kernel = kernel, seed = 1 })
      assert.is_true(fit.converged)
      assert.near(50, fit:summary()["theta[1]"].sd, 4)
    end)
  end

  it("of adaptive Metropolis converges by default in 135 dimensions #slow", function()
    local nc1pi0 = dofile("examples/nc1pi0/model.lua")
    local fit = mc.sample(nc1pi0.model, { data = nc1pi0.counts, kernel = mc.adaptive_metropolis {}, seed = 1 })
    local reference = mc.read_csv("spec/data/nc1pi0_reference.csv")
    assert.is_true(fit.converged)
    for i, name in ipairs(fit.names) do
      local row = fit:summary()[name]
      assert.near(reference.mean[i], row.mean, 5 * math.sqrt(row.mcse_mean ^ 2 + reference.mcse_mean[i] ^ 2), name)
      assert.near(1, row.sd / reference.sd[i], 0.15, name)
    end
  end)

  it("is not needed by slice, even for a heavy tail", function()
    local fit = mc.sample({
      logprior = function(x) return mc.cauchy.logpdf(x, 0, 1e-30) end,
      derived = function(x) return { beyond = x > 1e-29 } end,
    }, { init = 0, kernel = mc.slice {}, warmup = 0, draws = 5000, seed = 1 })
    assert_mean(fit, "beyond", 0.5 - math.atan(10) / math.pi)
  end)

  it("aims at 44% acceptance in one dimension and 23.4% from five up", function()
    for dim, want in pairs({ [1] = 0.44, [5] = 0.234, [12] = 0.234 }) do
      local model = { params = mc.real(dim), logprior = function(x) return normal(x, 0, 1) end }
      assert.near(want, mc.sample(model, { kernel = mc.adaptive_metropolis {}, seed = 1 }).acceptance, 0.03)
    end
  end)

  it("stops with warm-up", function()
    local width = 1
    local chain = mc.chain(function(x) return normal(x, 0, width) end,
      { init = 0, kernel = mc.adaptive_metropolis {}, compile = false, seed = 1 })
    chain:advance(chain.warmup)
    width = 1e6
    chain:set_data(nil):advance(2000)
    assert.is_true(math.abs(chain:state()) < 1000)
  end)
end)

describe("mc.metropolis", function()
  local function standard(x)
    return normal(x, 0, 1)
  end

  it("accepts at the exact rate for its scale", function()
    local fit = mc.sample(standard, { init = 0, kernel = mc.metropolis { scale = 1.5 }, draws = 20000, seed = 1 })
    assert.near(2 / math.pi * math.atan(2 / 1.5), fit.acceptance, 0.01)
  end)

  it("records proposals that have its covariance and explain its draws", function()
    local kernel = mc.metropolis { cov = { { 4, -1 }, { -1, 1 } }, scale = 0.5, record = true }
    local fit = mc.sample(standard,
      { init = { -10, -10 }, kernel = kernel, warmup = 0, draws = 4000, chains = 1, seed = 1 })
    local draws, moments, accepted = fit:draws("theta[1]"), { 0, 0, 0 }, 0
    assert.same({ -10, -10 }, fit.proposals[1][1].from)
    for i, step in ipairs(fit.proposals[1]) do
      local dx, dy = step.to[1] - step.from[1], step.to[2] - step.from[2]
      moments = { moments[1] + dx * dx, moments[2] + dx * dy, moments[3] + dy * dy }
      accepted = accepted + (step.accepted and 1 or 0)
      assert(draws[i] == (step.accepted and step.to or step.from)[1])
    end
    assert.near(1, moments[1] / 4000, 0.1)
    assert.near(-0.25, moments[2] / 4000, 0.04)
    assert.near(0.25, moments[3] / 4000, 0.025)
    assert.near(fit.acceptance, accepted / 4000, 0.03)
  end)

  it("rejects a proposal outside a constraint without calling the density", function()
    local fit = mc.sample({ params = mc.positive(), logprior = function(x) return assert(x > 0) and -x end }, {
      kernel = mc.metropolis { propose = function(x) return x + mc.normal.draw(0, 2), 0 end },
      compile = false, draws = 3000, seed = 1,
    })
    assert_mean(fit, "theta", 1)
  end)

  it("refuses a covariance that is no covariance, or has the wrong size", function()
    assert.error_matches(function() mc.metropolis { cov = { { 1, 2 }, { 2, 1 } } } end, "positive definite")
    assert.error_matches(function() mc.metropolis { cov = { { 1, 0.5 }, { 0, 1 } } } end, "symmetric")
    assert.error_matches(function() mc.sample(standard, { init = 0, kernel = mc.metropolis { scale = { 1, 2 } } }) end,
      "for 2 dimensions, but it moves 1")
  end)
end)

describe("on and fixed", function()
  local model = {
    params = { a = mc.real(), b = mc.real(2), w = mc.simplex(2) },
    logprior = function(p) return normal(p.a, p.b[1] + p.b[2], 1) + normal(p.b, 0, 1) end,
  }
  local init = { a = 0, b = { 3, 0.1 }, w = { 0.3, 0.7 } }

  for _, name in ipairs({ "metropolis", "adaptive_metropolis", "slice", "nuts" }) do
    it("make " .. name .. " sample a conditional", function()
      local kernel = mc[name] { on = { "a", "b[2]" } }
      local fit = mc.sample(model, { init = init, kernel = kernel, draws = 2000, thin = 2, seed = 1 })
      assert_mean(fit, "a", 3)
      assert.same({ ["b[1]"] = true, ["w[1]"] = true, ["w[2]"] = true }, fit.held)
      assert.same({ 3, 0.3 }, { fit:state(8000).b[1], fit:state(8000).w[1] })
    end)
  end

  it("hold values for the default kernel", function()
    local fit = mc.sample(model, { fixed = { b = { 1, 2 } }, seed = 1 })
    assert_mean(fit, "a", 3)
    assert.is_true(fit.converged)
  end)

  it("refuse what cannot be done", function()
    local function sample(opts)
      opts.init = init
      return function() mc.sample(model, opts) end
    end
    assert.error_matches(sample { kernel = mc.slice { on = { "c" } } }, '"c", which is no parameter')
    assert.error_matches(sample { kernel = mc.slice { on = { "w[1]" } } }, "all of it or none")
    assert.error_matches(sample { fixed = { b = 1 } }, "fixed must give b 2")
    assert.error_matches(sample { fixed = { w = { 0.5, 0.6 } } }, "sum to 1")
    assert.error_matches(sample { kernel = mc.gibbs { function(p) p.a = 1; return p end, on = "b" } }, "changes a")
  end)
end)

describe("a discrete parameter", function()
  local means = { -1, 2 }
  local model = {
    params = { k = mc.discrete(), x = mc.real() },
    logprior = function(p)
      assert(math.type(p.k) ~= "float")
      return math.log(p.k / 3) + normal(p.x, means[p.k], 1)
    end,
  }

  local function draw_k(p)
    p.k = mc.categorical.draw({ mc.normal.pdf(p.x, -1, 1), 2 * mc.normal.pdf(p.x, 2, 1) })
    return p
  end

  local flip = mc.metropolis { propose = function(p) return { k = 3 - p.k, x = p.x }, 0 end }

  for _, kernel in ipairs({ mc.gibbs { draw_k, mc.slice {} }, mc.gibbs { flip, mc.nuts {} } }) do
    it("is moved by the user while " .. kernel.parts[2].name .. " moves the rest", function()
      local fit = mc.sample(model, { kernel = kernel, draws = 2000, seed = 1 })
      assert_mean(fit, "k", 5 / 3)
      assert_mean(fit, "x", 1)
      assert.equal("integer", math.type(fit:state(1).k))
    end)
  end

  it("is never moved by a continuous kernel", function()
    assert_mean(mc.sample(model, { kernel = mc.slice {}, init = { k = 2, x = 0 }, seed = 1 }), "x", 2)
    assert.error_matches(function() mc.sample(model, { kernel = mc.slice { on = "k" } }) end, "discrete")
    assert.error_matches(function() mc.sample(model) end, "no built%-in kernel moves k")
  end)
end)

describe("mc.gibbs", function()
  it("runs every part in order, or one at random", function()
    local function append(letter)
      return function(text) return text .. letter end
    end
    local function after(scan)
      return mc.chain({}, { init = "", kernel = mc.gibbs { append("a"), append("b"), scan = scan }, seed = 1 })
        :advance(1000):state()
    end
    assert.equal(("ab"):rep(1000), after("systematic"))
    assert.equal(1000, #after("random"))
    assert.near(500, #after("random"):gsub("a", ""), 70)
  end)

  it("names a part that goes wrong", function()
    local model = { params = { x = mc.positive() }, logprior = function(p) return p.x < 5 and -p.x or -math.huge end }
    local function with(part)
      return function() mc.sample(model, { kernel = mc.gibbs { mc.slice {}, part }, seed = 1 }) end
    end
    assert.error_matches(with(function() end), "part 2 of mc.gibbs")
    assert.error_matches(with(function() return { x = -1 } end), "part 2 of mc.gibbs: x must be positive")
    assert.error_matches(with(function() return { x = 6 } end), "log density is infinite")
    assert.error_matches(with(mc.slice), "part 2 must be a kernel")
  end)
end)
