local mc = require "ergodic"

---Runs an example, and returns its result and what it printed.
local function run(name, figure)
  local lines = {}
  local silenced = stub(_G, "print", function(text) lines[#lines + 1] = tostring(text) end)
  local ok, result = pcall(assert(loadfile("examples/talk/" .. name .. ".lua")), figure)
  silenced:revert()
  assert(ok, result)
  return result, table.concat(lines, "\n")
end

-- Metropolis on a round normal in two dimensions, with the step in units of its sd.
local function acceptance(step)
  return 1 - step / math.sqrt(step ^ 2 + 4)
end

describe("the talk's examples", function()
  it("find the water mass that R's integrate finds", function()
    local result, text = run("water_mass")
    assert.near(1917.90202875, result.quadrature.mean, 1e-6)
    assert.near(7.92614810, result.quadrature.sd, 1e-6)
    assert.near(1917.90202875, result.sampled.mean, 4 * result.sampled.mcse_mean)
    assert.near(7.92614810, result.sampled.sd, 0.25)
    assert.matches("The water mass after one bin", text)
  end)

  it("integrate the semicircle three ways, with an error of 1 / sqrt(n)", function()
    local estimates = run("semicircle")
    -- x^2 has variance 1/8 - 1/16. With uniform proposals the weighted one is 0.22827^2, by quadrature.
    for way, sd in pairs({ rejection = 0.25, inversion = 0.25, importance = 0.22827 }) do
      for _, n in ipairs({ 100, 1000, 10000, 100000 }) do
        assert.near(0.25, estimates[way][n].mean, 4 * sd / math.sqrt(n))
        assert.near(sd, estimates[way][n].se * math.sqrt(n), 4 * sd / math.sqrt(n))
      end
    end
  end)

  it("walk from (-10, -10) to the target", function()
    local fit = run("walk")
    local steps, jumps = fit.proposals[1], {}
    assert.same({ -10, -10 }, steps[1].from)
    for i = 1, #steps - 1 do
      assert.same(steps[i].accepted and steps[i].to or steps[i].from, steps[i + 1].from)
      jumps[i] = steps[i].to[1] - steps[i].from[1]
    end
    assert.near(1.5, math.sqrt(mc.dot(jumps, jumps) / #jumps), 0.03)
    assert.near(acceptance(1.5 / 2), fit.acceptance, 0.015)
    local x = fit:summary().x
    assert.near(0, x.mean, 4 * x.mcse_mean)
    assert.near(2, x.sd, 0.15)
  end)

  it("show that steps can be too small and too large", function()
    local small, good, large = table.unpack((run("step_size")))
    for _, result in ipairs({ small, good, large }) do
      assert.near(acceptance(result.scale / 2), result.acceptance, 0.006)
    end
    assert.is_true(good.ess > 10 * small.ess and good.ess > 10 * large.ess)
  end)

  it("adapt to 44% and 23.4%, and to the covariance", function()
    local fits = run("adaptation")
    assert.near(0.44, fits.single.acceptance, 0.04)
    assert.near(0.234, fits.adaptive.acceptance, 0.04)
    local adaptive = fits.adaptive:summary()["theta[1]"]
    assert.near(1, adaptive.sd, 0.05)
    assert.is_true(adaptive.ess_bulk > 10 * fits.round:summary()["theta[1]"].ess_bulk)
  end)

  it("accept a good model and reject a wrong one", function()
    local checks = run("predictive_check")
    -- From a million draws of each conjugate posterior, in R: 0.745 and 0.
    assert.near(0.745, checks.good.p_value, 0.03)
    assert.near(0, checks.wrong.p_value, 0.001)
  end)

  it("draw their figures in a file when given a path #slow", function()
    for _, name in ipairs({ "water_mass", "semicircle", "walk", "step_size", "adaptation", "predictive_check" }) do
      local base = os.tmpname()
      run(name, base .. ".svg")
      local file = assert(io.open(base .. ".svg"))
      local picture = file:read("a")
      file:close()
      os.remove(base .. ".svg")
      os.remove(base)
      assert.matches("</svg>", picture)
    end
  end)
end)
