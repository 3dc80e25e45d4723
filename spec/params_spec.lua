local mc = require "ergodic"
local core = require "ergodic.core"
local layouts = require "ergodic.model.layout"
local problems = require "ergodic.sampling.problem"
local starts = require "ergodic.sampling.starts"

local function everything()
  return true
end

describe("a layout", function()
  it("names numbers, arrays and matrices in the order of their fields", function()
    local layout = layouts.of_model({ params = { mu = mc.real(), beta = mc.real(2), B = mc.positive(2, 2) } })
    assert.same({ "B[1,1]", "B[1,2]", "B[2,1]", "B[2,2]", "beta[1]", "beta[2]", "mu" }, layout.names)
    local state = { mu = 7, beta = { 5, 6 }, B = { { 1, 2 }, { 3, 4 } } }
    assert.same({ 1, 2, 3, 4, 5, 6, 7 }, layout:flatten(state))
    assert.same(state, layout:unflatten(layout:flatten(state)))
  end)

  it("calls a bare state theta, unless the model has names", function()
    assert.same({ "theta" }, layouts.of_model({}, 1.5).names)
    assert.same({ "theta[1]", "theta[2]" }, layouts.of_model({}, { 1, 2 }).names)
    assert.same({ "theta[1,1]", "theta[2,1]" }, layouts.of_model({}, { { 1 }, { 2 } }).names)
    assert.same({ "theta[1]", "theta[2]" }, layouts.of_model({ params = { mc.real(), mc.positive() } }).names)
    assert.same({ "a", "b" }, layouts.of_model({ names = { "a", "b" } }, { 1, 2 }).names)
    assert.error_matches(function() layouts.of_model({ names = { "a" } }, { 1, 2 }) end, "array of 2 strings")
  end)

  it("says where a state does not fit", function()
    local layout = layouts.of_model({ params = { s = mc.positive(2), w = mc.simplex(2), k = mc.discrete() } })
    for change, message in pairs({
      [{ extra = 1 }] = '"extra" is missing from params',
      [{ s = { 1 } }] = "s must have 2 entries, got 1",
      [{ s = { 1, "2" } }] = 's[2] must be a number, got "2"',
      [{ s = { 1, -2 } }] = "s must be positive, but s[2] is -2",
      [{ s = { 0 / 0, 1 } }] = "s[1] must be finite, got NaN",
      [{ w = { 0.5, 0.6 } }] = "w must be positive numbers that sum to 1",
      [{ k = 1.5 }] = "k is discrete and must be a whole number",
    }) do
      local state = { s = { 1, 2 }, w = { 0.5, 0.5 }, k = 1 }
      local key, value = next(change)
      state[key] = value
      assert.error_matches(function() layout:flatten(state) end, message, 1, true)
    end
  end)

  it("refuses impossible declarations", function()
    assert.error_matches(function() mc.interval(1, 1) end, "lo must be below hi")
    assert.error_matches(function() mc.real(-1) end, "size must be a whole number")
    assert.error_matches(function() mc.simplex() end, "size must be a whole number")
    assert.error_matches(function() layouts.of_model({ params = { mu = mc.real } }) end, 'function in its field "mu"')
    assert.error_matches(function() layouts.of_model({ params = { B = mc.real(1e6, 1e6) } }) end, "the limit")
  end)
end)

describe("a constraint", function()
  local constraints = {
    positive = mc.positive(3), above = mc.interval(2, math.huge, 3), below = mc.interval(-math.huge, -1, 3),
    interval = mc.interval(-1, 3, 3), ordered = mc.ordered(3), simplex = mc.simplex(4),
  }

  ---The density of `param` over unconstrained coordinates, and the map from them.
  local function unconstrained(param, density)
    local problem = problems.new("spec", { params = param, logprior = density }, { seed = 1 })
    local blocks, values = problem.layout:blocks(everything), starts.of_chain(problem, 1)
    local target = core.unconstrained_target(problem:density(), blocks, values, true)
    local function at(x)
      return core.with_streams(core.streams(1, "spec"), core.log_density, target, x, true)
    end
    return at, function(x) return core.constrain(blocks, values, x) end, blocks, problem
  end

  local function nudged(x, i, by)
    local other = table.move(x, 1, #x, 1, {})
    other[i] = other[i] + by
    return other
  end

  local function determinant(m)
    return m[1][1] * (m[2][2] * m[3][3] - m[2][3] * m[3][2]) - m[1][2] * (m[2][1] * m[3][3] - m[2][3] * m[3][1])
      + m[1][3] * (m[2][1] * m[3][2] - m[2][2] * m[3][1])
  end

  for name, param in pairs(constraints) do
    it(name .. " has the Jacobian of its map, and the map has an inverse", function()
      local at, constrain, blocks = unconstrained(param, function(v) return 0 * v[1] end)
      mc.seed(1)
      local offset
      for _ = 1, 20 do
        local x, jacobian = mc.normal.draw(0, 1.5, 3), {}
        for i = 1, 3 do
          local above, below = constrain(nudged(x, i, 1e-5)), constrain(nudged(x, i, -1e-5))
          jacobian[i] = { (above[1] - below[1]) / 2e-5, (above[2] - below[2]) / 2e-5, (above[3] - below[3]) / 2e-5 }
          assert.near(x[i], core.unconstrain(blocks, constrain(x))[i], 1e-10)
        end
        local gap = at(x) - math.log(math.abs(determinant(jacobian)))
        offset = offset or gap
        assert.near(offset, gap, 1e-6)
      end
    end)

    it(name .. " pulls a gradient back as finite differences do", function()
      local at, _, _, problem = unconstrained(param, function(v) return v[1] * v[2] / 10 - (v[3] - 0.3) ^ 2 / 20 end)
      assert.truthy(problem.compiled)
      mc.seed(2)
      for _ = 1, 20 do
        local x = mc.normal.draw(0, 1, 3)
        local _, gradient = at(x)
        for i = 1, 3 do
          assert.near((at(nudged(x, i, 1e-5)) - at(nudged(x, i, -1e-5))) / 2e-5, gradient[i], 1e-6)
        end
      end
    end)

    it(name .. " stays strictly inside its bounds however far out", function()
      local _, constrain, _, problem = unconstrained(param, function(v) return 0 * v[1] end)
      for _, x in ipairs({ { -800, -800, -800 }, { 40, -40, 600 }, { 600, 600, 600 } }) do
        assert.is_nil(problem.layout.shape:broken(constrain(x), true))
      end
    end)
  end

  -- With density prod v^(a - 1), the slope in a far lower tail is exactly a.
  it("keeps its gradient exact far into the tails", function()
    for _, param in ipairs({ mc.positive(1), mc.interval(0, 1, 1), mc.simplex(2) }) do
      local at = unconstrained(param, function(v) return 1.5 * math.log(v[1]) end)
      local log_density, gradient = at({ -600 })
      assert.near(-1500, log_density, 1e-9)
      assert.near(2.5, gradient[1], 1e-12)
    end
    for _, case in ipairs({ { mc.interval(-1, 0, 1), 1 }, { mc.simplex(2), 2 } }) do
      local at = unconstrained(case[1], function(v) return 1.5 * math.log(math.abs(v[case[2]])) end)
      local log_density, gradient = at({ 600 })
      assert.near(-1500, log_density, 1e-9)
      assert.near(-2.5, gradient[1], 1e-12)
    end
  end)
end)
