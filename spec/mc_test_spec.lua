local mc = require "ergodic"
local helpers = require "spec.support.iid"

local check = mc.check_mc_test

---Runs the test on a script of p-values, and returns the verdict and the sizes asked for.
local function scripted(script)
  local sizes = {}
  local result = check(function(n)
    sizes[#sizes + 1] = n
    return script[#sizes]
  end)
  return { result.verdict, sizes }
end

describe("the sequential test of p-values", function()
  -- With the defaults the first look fails at 1e-5 / 7 and passes above 0.1462; the second fails at 9.77e-6.
  it("follows the published rule", function()
    assert.same({ "pass", { 1000 } }, scripted{ 0.147 })
    assert.same({ "fail", { 1000 } }, scripted{ 1.4e-6 })
    assert.same({ "fail", { 1000, 4000 } }, scripted{ 1.5e-6, 9.7e-6 })
    assert.same({ "pass", { 1000, 4000, 4000 } }, scripted{ 0.146, 9.8e-6, 0.5 })
    assert.same({ "pass", { 1000 } }, scripted{ { 0.074, 0.9 } })
  end)

  it("names the smallest p-value", function()
    local result = check(function() return { 0.5, 1e-9, 0.2 } end, { seed = 3 })
    assert.same({ "fail", "p[2]", 1000 }, { result.verdict, result.statistic, result.replicates })
    assert.near(3e-9, result.p_value, 1e-20)
    helpers.contains(result, "p[2] is 1e-09", "seed = 3")
    assert.equal("tails", check(function() return { centre = 0.4, tails = 0 } end).statistic)
  end)

  it("raises a failure from expect_mc_test", function()
    assert.is_true(mc.expect_mc_test(function() return 1 end).ok)
    assert.error_matches(function() mc.expect_mc_test(function() return 0 end) end, "FAIL")
  end)

  it("refuses what is no p-value", function()
    local cases = {
      { 7, "p is 7" }, { -0.1, "p is -0.1" }, { 0 / 0, "p is NaN" }, { nil, "got nil" }, { true, "p is true" },
      { {}, "no p-values" }, { { 0.5, "0.1" }, 'p[2] is "0.1"' }, { { 0.5, nil, 0.5 }, "a gap" },
    }
    for _, case in ipairs(cases) do
      helpers.refuses(case[2], check, function() return case[1] end)
    end
  end)

  it("raises at most 73 false alarms in 1,000 seeds at level 0.05", function()
    helpers.few_alarms(check, {}, function() return math.random() end)
    helpers.few_alarms(check, {}, function() return mc.uniform.draw(0, 1, 5) end)
  end)
end)
