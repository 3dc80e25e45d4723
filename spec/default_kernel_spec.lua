local mc = require "ergodic"

local function assert_mean(fit, name, mean)
  local row = fit:summary()[name]
  assert.is_true(fit.compiled and fit.converged, tostring(fit))
  assert.near(mean, row.mean, 5 * row.mcse_mean) -- level 6e-7
end

describe("the default kernel of a recorded density", function()
  it("is slice sampling if the posterior leans on an early return", function()
    local fit = mc.sample(function(x) return x < 0 and -math.huge or -x end, { init = 1, seed = 1 })
    assert.matches("slice", fit.kernel)
    assert_mean(fit, "theta", 1)
  end)

  it("is slice sampling if it leans on the support of a family", function()
    -- The posterior of the shift is exponential, falling away below 100 at rate 3.
    local model = {
      params = { shift = mc.real() },
      loglik = function(p) return mc.exponential.logpdf({ 100 - p.shift, 101 - p.shift, 103 - p.shift }, 1) end,
    }
    local fit = mc.sample(model, { seed = 1 })
    assert.matches("slice", fit.kernel)
    assert_mean(fit, "shift", 100 - 1 / 3)
  end)

  it("is slice sampling if it has a jump far from the start", function()
    local fit = mc.sample(function(x) return mc.normal.logpdf(x, 1e5, 1) + mc.if_less(x, 1e5, 0, math.log(3)) end,
      { init = 0, seed = 1 })
    assert.matches("slice", fit.kernel)
    assert_mean(fit, "theta", 1e5 + math.sqrt(2 / math.pi) / 2)
  end)

  it("runs on the closure if the posterior lies among more paths than the probes showed", function()
    local fit = mc.sample(function(x)
      return mc.normal.logpdf(x, 1e5, 1) + (x > 9e4 and 1e-6 * (math.floor(x * 1000) % 2) or 0)
    end, { init = 0, seed = 1 })
    assert.matches("default_kernel_spec.lua:%d+: .*too many ways", fit.why_not_compiled)
    assert.near(1e5, fit:summary().theta.mean, 5 * fit:summary().theta.mcse_mean)
  end)

  it("is NUTS if the wall is far from the posterior", function()
    local fit = mc.sample(function(x) return x < 0 and -math.huge or -(x - 9) ^ 2 end, { init = 1, seed = 1 })
    assert.matches("nuts", fit.kernel)
    assert_mean(fit, "theta", 9)
  end)
end)

describe("a density that tests with ==", function()
  it("has the closure's posterior where it replaces NaN", function()
    -- Flat on (-1, 0), and exp(-x) on (0, 1).
    local fit = mc.sample(function(x)
      local root = math.sqrt(x)
      return mc.uniform.logpdf(x, -1, 1) - (root ~= root and 0 or root ^ 2)
    end, { init = 0.5, seed = 1 })
    assert_mean(fit, "theta", (0.5 - 2 / math.exp(1)) / (2 - 1 / math.exp(1)))
  end)
end)
