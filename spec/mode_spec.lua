local mc = require "ergodic"

local function assert_close(expected, actual, scale)
  assert.near(0, (actual - expected) / scale, 1e-3)
end

for _, compile in ipairs({ true, false }) do
  describe("mc.mode with compile = " .. tostring(compile), function()
    local function mode(model, opts)
      opts = opts or {}
      opts.compile, opts.seed = compile, opts.seed or 1
      return mc.mode(model, opts)
    end

    it("leaves out the Jacobian of every constraint", function()
      local found = mode({
        params = { g = mc.positive(), b = mc.interval(0, 1), s = mc.simplex(3), o = mc.ordered(2) },
        logprior = function(p)
          return mc.gamma.logpdf(p.g, 5, 2) + mc.beta.logpdf(p.b, 3, 7) + mc.dirichlet.logpdf(p.s, { 2, 3, 6 })
            + mc.normal.logpdf(p.o, { -1, 4 }, 1)
        end,
      })
      assert.is_true(found.converged)
      for name, value in pairs({ g = 2, b = 0.25, ["s[1]"] = 1 / 8, ["s[3]"] = 5 / 8, ["o[1]"] = -1, ["o[2]"] = 4 }) do
        assert_close(value, found.values[name], 0.1)
      end
      assert.equal(found.values["s[3]"], found.state.s[3])
    end)

    it("works in any units, from any seed", function()
      local means, sds = { 1910.4, 1e-39, 1e12, -3e30, 0 }, { 10.8, 1e-40, 1, 1e29, 1e6 }
      for seed = 1, 10 do
        local found = mode({
          params = { x = mc.real(5), tiny = mc.positive() },
          logprior = function(p) return mc.normal.logpdf(p.x, means, sds) + mc.normal.logpdf(p.tiny, 1e-39, 1e-40) end,
        }, { seed = seed })
        assert.is_true(found.converged)
        assert_close(1e-39, found.state.tiny, 1e-40)
        for i, mean in ipairs(means) do
          assert_close(mean, found.state.x[i], sds[i])
        end
      end
    end)

    it("follows a curved valley", function()
      local found = mode(function(x) return -100 * (x[2] - x[1] ^ 2) ^ 2 - (1 - x[1]) ^ 2 end, { init = { -1.2, 1 } })
      assert_close(1, found.state[1], 1)
      assert_close(1, found.state[2], 1)
      assert.near(0, found.log_density, 1e-8)
    end)

    it("gives least squares on a narrow ridge, and holds what is fixed", function()
      local data = { x = { 2001, 2002, 2003, 2004 }, y = { 1, 3, 2, 6 } }
      local model = {
        params = { a = mc.real(), b = mc.real(), sigma = mc.positive() },
        loglik = function(p, d)
          local total = 0
          for i, x in ipairs(d.x) do
            total = total + mc.normal.logpdf(d.y[i], p.a + p.b * x, p.sigma)
          end
          return total
        end,
      }
      local state = mode(model, { data = data }).state
      assert_close(1.4, state.b, 1)
      assert_close(math.sqrt(4.2 / 4), state.sigma, 1)
      state = mode(model, { data = data, fixed = { b = 0 } }).state
      assert.equal(0, state.b)
      assert_close(3, state.a, 1)
      assert.same({ a = 1, b = 0, sigma = 2 }, mode(model, { data = data, fixed = { a = 1, b = 0, sigma = 2 } }).state)
    end)

    it("finds a mode on a bound, at a wall and at a kink", function()
      local found = mode({
        params = { bound = mc.positive(), wall = mc.real(), kink = mc.real() },
        logprior = function(p)
          return mc.exponential.logpdf(p.bound, 1) + mc.exponential.logpdf(p.wall - 3, 1) - math.abs(p.kink - 7)
        end,
      })
      assert.is_true(found.converged)
      assert_close(0, found.state.bound, 1)
      assert_close(3, found.state.wall, 1)
      assert_close(7, found.state.kink, 1)
    end)

    it("says when there is no maximum", function()
      assert.is_false(mode(function(x) return x end, { init = 0 }).converged)
      assert.is_false(mode({
        params = { x = mc.positive() },
        logprior = function(p) return mc.gamma.logpdf(p.x, 0.5, 1) end,
      }).converged)
      assert.is_false(mode({
        params = { mu = mc.real(), sigma = mc.positive() },
        logprior = function(p) return mc.normal.logpdf(2, p.mu, p.sigma) end,
      }).converged)
    end)

    it("takes no overflow for a maximum", function()
      for _, rising in ipairs({
        math.log, math.exp, math.sqrt, function(x) return x end, function(x) return 1 / x end,
        function(x) return math.log(x * x) end, function(x) return math.log(1 + math.log(1 + x)) end,
      }) do
        assert.is_false(mode({ params = mc.positive(), logprior = rising }).converged)
      end
    end)
  end)
end

describe("mc.mode", function()
  it("names a misspelt option", function()
    assert.error_matches(function() mc.mode(function(x) return -x * x end, { inti = 1 }) end, 'did you mean "init"')
  end)
end)
