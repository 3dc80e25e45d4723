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

  it("finds well-measured groups of a centred hierarchical model, in any units", function()
    local groups, count = 40, 10
    for _, unit in ipairs({ 1e-5, 1, 1e4 }) do
      local model = {
        params = { level = mc.real(groups), mean = mc.real(), spread = mc.positive(), noise = mc.positive() },
      }
      -- Levels alternate 10 either side of 200, and measurements 2 either side of their level.
      function model.logprior(p)
        local total = normal(p.level, p.mean, p.spread)
        for group = 1, groups do
          for i = 1, count do
            total = total + normal(unit * (200 + 10 * (-1) ^ group + 2 * (-1) ^ i), p.level[group], p.noise)
          end
        end
        return total
      end
      for seed = 1, 20 do
        local start = mc.chain(model, { seed = seed }):state()
        assert.near(0, math.log(start.spread / (10 * unit)), 0.7) -- about six posterior sds
        assert.near(0, math.log(start.noise / (2 * unit)), 0.7)
      end
      assert_finds(model, "spread", 10.4 * unit, 1)
    end
  end)

  it("brings a thousand parameters home from other units", function()
    local model = {
      params = { flux = mc.positive(500), mass = mc.real(500) },
      logprior = function(p) return normal(p.flux, 1e-39, 1e-40) + normal(p.mass, 1910.4, 10.8) end,
    }
    local chain = mc.chain(model, { seed = 1 })
    chain:advance(5)
    -- A state is a thousand standard normal deviates. The bounds are 5 standard errors.
    local state, squares = chain:state(), 0
    for i = 1, 500 do
      squares = squares + ((state.flux[i] - 1e-39) / 1e-40) ^ 2 + ((state.mass[i] - 1910.4) / 10.8) ^ 2
    end
    assert.near(1000, squares, 5 * math.sqrt(2000))
  end)

  it("says how to declare a support that it cannot find", function()
    local model = { params = { x = mc.real() }, logprior = function(p) return mc.uniform.logpdf(p.x, 1e9, 1e9 + 1) end }
    assert.error_matches(function() mc.sample(model, { seed = 1 }) end, "pass init, or declare .* mc.interval")
  end)
end)

describe("a posterior with modes that no chain can pass between", function()
  local function mixture(weight, near, far)
    return {
      params = { x = mc.real() },
      logprior = function(p)
        return mc.logsumexp { math.log(weight) + normal(p.x, near, 1), math.log(1 - weight) + normal(p.x, far, 1) }
      end,
    }
  end

  local function assert_shows_both(model, name, boundary, opts)
    for seed = 1, 20 do
      local fit = mc.sample(model, { seed = seed, draws = 200, compile = opts and opts.compile })
      local row = fit:summary()[name]
      assert.is_true(row.q05 < boundary and boundary < row.q95, "seed " .. seed)
      assert.is_false(fit.converged)
    end
  end

  it("gets a chain on each, whichever lies nearer the origin", function()
    assert_shows_both(mixture(0.5, -8, 8), "x", 0)
    assert_shows_both(mixture(0.3, 0, 20), "x", 10)
    assert_shows_both(mixture(0.95, 0, 14), "x", 7)
    assert_shows_both(mixture(0.5, 100, 114), "x", 107, { compile = false })
  end)

  it("gets a chain on each when chains start from genprior", function()
    local model = mixture(0.5, -8, 8)
    model.genprior = function() return { x = mc.normal.draw(5, 5) } end
    assert_shows_both(model, "x", 0)
  end)

  it("gets a chain on each in many dimensions", function()
    local model = {
      params = { x = mc.real(15) },
      logprior = function(p) return mc.logsumexp { normal(p.x, -3, 0.5), normal(p.x, 3, 0.5) } end,
    }
    assert_shows_both(model, "x[1]", 0)
  end)

  it("gets no chain on a mode with next to no mass", function()
    for seed = 1, 20 do
      local fit = mc.sample(mixture(1e-6, 0, 20), { seed = seed })
      assert.is_true(fit.converged)
      assert.near(20, fit:summary().x.mean, 0.15) -- over five standard errors
    end
  end)

  it("gives a chain the same draws alone as among others", function()
    local model = mixture(0.5, -8, 8)
    local all = mc.sample(model, { seed = 1, draws = 20 })
    for id = 1, 4 do
      local alone = mc.sample(model, { seed = 1, draws = 20, chains = 1, chain_id = id })
      assert.same(all:draws("x", id), alone:draws("x"))
    end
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
