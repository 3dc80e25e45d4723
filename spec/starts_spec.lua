local mc = require "ergodic"

local normal = mc.normal.logpdf

---A model whose data lie `noise` above and below a curve, so that least squares gives back `truth`.
local function curve_fit(params, curve, truth, times, noise, logprior)
  params.noise = mc.positive()
  return {
    params = params,
    logprior = function(p) return logprior(p) - math.log(p.noise) end,
    loglik = function(p)
      local total = 0
      for t = times[1], times[2], times[3] do
        total = total + normal({ curve(truth, t) - noise, curve(truth, t) + noise }, curve(p, t), p.noise)
      end
      return total
    end,
  }
end

-- The priors move each mean by far less than a standard deviation.
local function assert_finds(model, name, value, seeds, compile)
  for seed = 1, seeds do
    local fit = mc.sample(model, { seed = seed, compile = compile, progress = false })
    local row = fit:summary()[name]
    assert.is_true(fit.converged, "seed " .. seed)
    assert.near(value, row.mean, math.min(row.sd, 0.1 * value))
  end
end

describe("the search for a start", function()
  it("finds a decay that is slow in the units of time", function()
    local model = curve_fit({ size = mc.positive(), rate = mc.positive() },
      function(p, t) return p.size * math.exp(-p.rate * t) end, { size = 500, rate = 1e-3 }, { 100, 3000, 100 }, 10,
      function(p) return normal(p.size, 0, 1000) + normal(p.rate, 0, 1) end)
    assert_finds(model, "rate", 1e-3, 10)
  end)

  it("finds a frequency among many local modes", function()
    local model = curve_fit({ size = mc.positive(), rate = mc.interval(0, 3), phase = mc.interval(-3, 3) },
      function(p, t) return p.size * math.sin(p.rate * t + p.phase) end, { size = 2, rate = 1.1, phase = 0.5 },
      { 1, 50, 1 }, 0.5, function(p) return -p.size / 5 end)
    assert_finds(model, "rate", 1.1, 10)
  end)

  it("leaves the plateau where a fitted curve is zero, with or without a recording", function()
    local function radiance(wavelength, temperature)
      return 1.19e-16 / wavelength ^ 5 / (math.exp(0.0144 / (wavelength * temperature)) - 1)
    end
    local model = {
      params = { area = mc.positive(), temperature = mc.positive() },
      logprior = function(p)
        local total = mc.lognormal.logpdf(p.temperature, 4, 2) + mc.lognormal.logpdf(p.area, -145, 10)
        for i = 1, 15 do
          local seen = 1e-20 * radiance(2e-7 * i, 5800)
          total = total + normal(seen, p.area * radiance(2e-7 * i, p.temperature), 0.03 * seen)
        end
        return total
      end,
    }
    assert_finds(model, "temperature", 5800, 10)
    assert_finds(model, "temperature", 5800, 2, false)
  end)

  it("shares chains between a near mode and a heavier far one", function()
    local model = {
      params = { x = mc.real() },
      logprior = function(p) return math.log(0.3 * mc.normal.pdf(p.x, 0, 1) + 0.7 * mc.normal.pdf(p.x, 20, 1)) end,
    }
    local fit = mc.sample(model, { seed = 1, chains = 40, draws = 50 })
    assert.is_false(fit.converged)
    assert.near(14, fit:summary().x.mean, 6) -- four standard errors
  end)

  it("says how to declare a support that it cannot find", function()
    local model = { params = { x = mc.real() }, logprior = function(p) return mc.uniform.logpdf(p.x, 1e9, 1e9 + 1) end }
    assert.error_matches(function() mc.sample(model, { seed = 1 }) end, "pass init, or declare .* mc.interval")
  end)
end)

describe("a model that fails at absurd values", function()
  local function failing(fail)
    return {
      params = { x = mc.real() },
      logprior = function(p) return math.abs(p.x - 3) < 60 and normal(p.x, 3, 1) or fail() end,
    }
  end

  it("is sampled if it raises an error there", function()
    local model = failing(function() error("out of range") end)
    assert_finds(model, "x", 3, 3)
    assert_finds(model, "x", 3, 3, false)
  end)

  it("is sampled if it loops for ever there #slow", function()
    assert_finds(failing(function() repeat until false end), "x", 3, 1, false)
  end)

  it("is sampled from init if it looks values up in a table", function()
    local roots = {}
    for i = 1, 201 do
      roots[i] = math.sqrt(i)
    end
    local function density(x)
      local i = math.floor(x)
      return normal(10, roots[i] + (x - i) * (roots[i + 1] - roots[i]), 0.05)
    end
    for seed = 1, 5 do
      assert.near(100, mc.sample(density, { init = 100.5, seed = seed }):summary().theta.mean, 0.2)
    end
  end)

  it("stops the run if it fails everywhere, or where the posterior lies", function()
    for _, limit in ipairs({ -math.huge, 2 }) do
      local model = { params = { x = mc.real() }, logprior = function(p)
        return p.x < limit and normal(p.x, 0, 1) or error("a real fault")
      end }
      assert.error_matches(function() mc.sample(model, { seed = 1, compile = false }) end, "a real fault")
    end
  end)

  it("stops the search with an error that does not come again", function()
    local calls = 0
    local model = { params = { x = mc.real() }, logprior = function(p)
      calls = calls + 1
      return calls ~= 20 and normal(p.x, 0, 1) or error("interrupted!")
    end }
    assert.error_matches(function() mc.sample(model, { seed = 1, compile = false }) end, "interrupted!")
    assert.equal(21, calls)
  end)
end)
