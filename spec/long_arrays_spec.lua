-- Calls on arrays take short cuts that one call per number does not. The oracles pin the latter.

local mc = require "ergodic"

local LONG = 20000
local huge, nan = math.huge, 0 / 0

local function refuses(message, ...)
  local ok, raised = pcall(...)
  assert.is_false(ok)
  assert.matches(message, raised, 1, true)
end

---The largest relative error. `slack` excuses the cancellation where a quantile crosses 0.
local function worst_error(f, inputs, parameters, slack)
  local results, worst = f(inputs, table.unpack(parameters)), 0
  for i = 1, #inputs, 7 do
    local expected = f(inputs[i], table.unpack(parameters))
    if results[i] ~= expected then
      local relative = math.abs(results[i] - expected) / (math.abs(expected) + slack)
      worst = relative < worst and worst or relative
      assert(worst == worst, "NaN")
    end
  end
  return worst
end

describe("a long array", function()
  for _, case in ipairs {
    { "normal", { 1, 2 }, 0.1 }, { "normal", { 1e9 + 0.3, 1e-4 } }, { "normal", { 0, 1e-300 } },
    { "normal", { 0, 1e305 } }, { "lognormal", { -3, 8 } }, { "cauchy", { -5, 0.1 }, 0.1 },
    { "logistic", { 0, 3 } }, { "laplace", { 0.37, 1 }, 0.1 }, { "exponential", { 1e7 } },
    { "weibull", { 0.3, 2 } }, { "weibull", { 40, 2 } }, { "gamma", { 0.01, 1 } }, { "chisq", { 3 } },
    { "inverse_gamma", { 1.5, 2 } }, { "beta", { 0.3, 0.2 } }, { "beta", { 500, 1.5 } },
    { "student_t", { 0.7, 0, 1 } }, { "truncated_normal", { 0.2, 1, -0.33, 1.77 }, 0.1 },
    { "gamma", { 1e6, 4 } }, -- at another rate, rounding in rate * x alone moves a tail by 3e-13
  } do
    local family, parameters, slack = mc[case[1]], case[2], case[3] or 0
    it(("has the tails and quantiles of %s(%s)"):format(case[1], table.concat(parameters, ", ")), function()
      mc.seed(1)
      local probabilities = mc.uniform.draw(0, 1, LONG)
      local values = family.quantile(probabilities, table.unpack(parameters))
      assert.near(0, worst_error(family.cdf, values, parameters, 0), 2e-13)
      assert.near(0, worst_error(family.sf, values, parameters, 0), 2e-13)
      assert.near(0, worst_error(family.quantile, probabilities, parameters, slack), 2e-13)
      assert.near(0, worst_error(family.isf, probabilities, parameters, slack), 2e-13)
    end)
  end

  it("keeps the exact answers at the ends, the median and NaN", function()
    local inputs = table.move({ 0, 0.5, 1 }, 1, 3, 1, mc.uniform.draw(0, 1, LONG))
    assert.same({ -huge, 3, huge }, { table.unpack(mc.normal.quantile(inputs, 3, 2), 1, 3) })
    table.move({ -huge, 3, huge, nan }, 1, 4, 1, inputs)
    local tails = mc.normal.cdf(inputs, 3, 2)
    assert.same({ 0, 0.5, 1 }, { table.unpack(tails, 1, 3) })
    assert.is_true(tails[4] ~= tails[4])
  end)

  it("has its first bad item named", function()
    local inputs = mc.uniform.draw(0, 1, LONG)
    inputs[17000] = 1.5
    refuses("the probability must be from 0 to 1, got 1.5", mc.normal.quantile, inputs, 0, 1)
    inputs[17000] = "1"
    refuses("x[17000] must be a number, got string", mc.normal.cdf, inputs, 0, 1)
    refuses("array[17000] must be a number, got string", mc.logsumexp, inputs)
  end)

  it("is read without its metamethods", function()
    local inputs = setmetatable(mc.uniform.draw(0, 1, 100), { __index = function() return 1 end })
    inputs[50] = nil
    refuses("array[50] must be a number, got nil", mc.sum, inputs)
  end)
end)

describe("vector code", function()
  local AWKWARD = {
    0, -0.0, 1, -1, 0.5, 2, 3, 1e-320, 1e-305, 1e-17, 1 - 2 ^ -53, 99, 100, 710, -750, 1e31, 1e160, 1e308,
  }

  local function assert_close(expected, got, tolerance)
    local same = got == expected or (got ~= got and expected ~= expected)
    assert(same or math.abs(got / expected - 1) < tolerance, ("%.17g, not %.17g"):format(got, expected))
  end

  for _, name in ipairs { "lgamma", "log1p", "expm1", "logit", "inv_logit" } do
    it("gives the " .. name .. " of one number at a time", function()
      mc.seed(1)
      local x = table.move(AWKWARD, 1, #AWKWARD, 1, { [#AWKWARD + 1] = huge, [#AWKWARD + 2] = -huge })
      for _, more in ipairs { { nan }, mc.cauchy.draw(0, 3, 2000), mc.beta.draw(0.2, 0.5, 2000) } do
        table.move(more, 1, #more, #x + 1, x)
      end
      for i, got in ipairs(mc[name](x)) do
        assert_close(mc[name](x[i]), got, name == "lgamma" and 2e-14 or 2e-15)
      end
    end)
  end

  for _, case in ipairs {
    { "normal", 1, 2 }, { "lognormal", 1, 2 }, { "cauchy", 1, 2 }, { "logistic", 1, 2 }, { "laplace", 1, 2 },
    { "uniform", 0, 3 }, { "exponential", 2 }, { "weibull", 1, 2 }, { "weibull", 0.3, 1e-9 }, { "gamma", 1, 3 },
    { "gamma", 0.5, 1e-10 }, { "gamma", 100, 1 }, { "inverse_gamma", 3, 2 }, { "chisq", 2 }, { "beta", 1, 0.5 },
    { "beta", 2, 1 }, { "beta", 200, 300 }, { "student_t", 3, 1, 2 }, { "truncated_normal", 1, 2, 0, 3 },
    { "bernoulli", 0 }, { "bernoulli", 1e-20 }, { "bernoulli_logit", 800 }, { "bernoulli_logit", -huge },
    { "poisson", 0 }, { "poisson", 1e-20 }, { "poisson", 97.5 }, { "poisson_log", -huge }, { "poisson_log", 800 },
  } do
    it(("agrees with one number at a time at awkward values of %s"):format(table.concat(case, " ")), function()
      local family = mc[case[1]]
      for _, x in ipairs(AWKWARD) do
        local array = { x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x }
        assert_close(16 * family.logpdf(x, table.unpack(case, 2)), family.logpdf(array, table.unpack(case, 2)), 1e-12)
        for _, name in ipairs(x >= 0 and x <= 1 and { "cdf", "sf", "quantile", "isf" } or { "cdf", "sf" }) do
          assert_close(family[name](x, table.unpack(case, 2)), family[name](array, table.unpack(case, 2))[1], 1e-12)
        end
      end
    end)
  end

  it("gives each item its own parameters", function()
    mc.seed(1)
    local shapes, rates = mc.lognormal.draw(3, 2, 600), mc.lognormal.draw(0, 1, 600)
    local x, counts = mc.gamma.draw(shapes, rates), mc.poisson.draw(shapes)
    local gamma, poisson = mc.gamma.pdf(x, shapes, rates), mc.poisson.pdf(counts, shapes)
    local weibull = mc.weibull.cdf(x, rates, shapes)
    for i = 1, #x do
      assert_close(mc.gamma.pdf(x[i], shapes[i], rates[i]), gamma[i], 1e-12)
      assert_close(mc.poisson.pdf(counts[i], shapes[i]), poisson[i], 1e-12)
      assert_close(mc.weibull.cdf(x[i], rates[i], shapes[i]), weibull[i], 1e-12)
    end
  end)

  it("sums exponentials across blocks, wherever the largest is", function()
    for _, peak in ipairs { 1, 300, 1000 } do
      local x = mc.normal.draw(-50, 1e-300, 1000)
      x[peak] = 0
      assert_close(999 * math.exp(-50), mc.logsumexp(x), 1e-13)
      x[peak] = huge
      assert.equal(huge, mc.logsumexp(x))
      x[2] = nan
      assert_close(nan, mc.logsumexp(x), 0)
    end
  end)
end)

describe("an array of locations", function()
  it("gives the same as number by number", function()
    mc.seed(1)
    local x, locations = mc.normal.draw(0, 1, 600), mc.normal.draw(0, 1, 600)
    local normal, student_t = mc.normal.pdf(x, locations, 2), mc.student_t.cdf(0.5, 3, locations, 2)
    for i, location in ipairs(locations) do
      assert.equal(mc.normal.pdf(x[i], location, 2), normal[i])
      assert.equal(mc.student_t.cdf(0.5, 3, location, 2), student_t[i])
    end
  end)

  it("is checked beyond the first block", function()
    local locations = mc.normal.draw(0, 1, 600)
    locations[400] = nan
    refuses("mean[400] must be finite", mc.normal.draw, locations, 1)
  end)

  it("is checked, and so is the scale", function()
    refuses("mean[3] must be finite", mc.normal.logpdf, 0, { 1, 2, huge }, 1)
    refuses("sd must be positive", mc.normal.logpdf, 0, { 1, 2, 3 }, -1)
  end)
end)
