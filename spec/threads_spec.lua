-- Chains on threads. `make test-tsan` runs the specs tagged #threads under ThreadSanitizer.
local mc = require "ergodic"

local y = { 1.2, 0.4, 2.9, 1.7, 0.8, 2.2 }
local model = {
  params = { mu = mc.real(), sigma = mc.positive(), shares = mc.simplex(3) },
  logprior = function(p)
    return mc.normal.logpdf(p.mu, 0, 10) + mc.gamma.logpdf(p.sigma, 2, 1) + mc.dirichlet.logpdf(p.shares, { 1, 2, 3 })
  end,
  loglik = function(p, data) return mc.student_t.logpdf(data, 2 + p.sigma, p.mu, p.sigma) end,
  derived = function(p) return { cv = p.sigma / p.mu } end,
}

describe("chains on #threads", function()
  for name, kernel in pairs {
    nuts = mc.nuts {},
    slice = mc.slice {},
    adaptive_metropolis = mc.adaptive_metropolis {},
    metropolis = mc.metropolis { scale = 0.5 },
    gibbs = mc.gibbs { mc.nuts { on = { "mu", "sigma" } }, mc.slice { on = { "shares" } }, scan = "random" },
  } do
    it("give one thread's draws with " .. name, function()
      local function run(workers)
        local fit = mc.sample(model, { data = y, kernel = kernel, draws = 500, seed = 1, workers = workers })
        assert.is_true(fit.compiled)
        return { fit:extend(100):draws("cv"), fit:summary().mu }
      end
      assert.same(run(1), run(3))
    end)
  end

  it("stop when the caller raises an error, and can run again", function()
    local function stop(done) return done > 0 and error("enough") end
    assert.error_matches(function()
      mc.sample(model, { data = y, thin = 1e6, seed = 1, workers = 4, progress = stop })
    end, "enough")
    assert.equal(400, mc.sample(model, { data = y, draws = 100, seed = 1, workers = 4 }):size())
  end)
end)
