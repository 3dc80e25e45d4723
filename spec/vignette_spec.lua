-- All at the default level, 1e-5.

local mc = require "ergodic"
local models = require "examples.vignette.models"

for _, method in ipairs({ "paired", "gandy_scott" }) do
  describe("the vignette by the " .. method .. " method", function()
    local function verdicts(model, reversible_thinning, n)
      local invariance = mc.check_mcmc(model, { thinning = 100, method = method, seed = 10 })
      local reversibility =
        mc.check_mcmc_reversible(model, { thinning = reversible_thinning, n = n, method = method, seed = 10 })
      return { invariance.verdict, reversibility.verdict }
    end

    it("passes the random scan twice", function()
      assert.same({ "pass", "pass" }, verdicts(models.random_scan, 10))
    end)

    it("passes the systematic scan, but finds that it is not reversible", function()
      assert.same({ "pass", "fail" }, verdicts(models.systematic_scan, 1, 4000))
    end)

    it("fails the wrong variance twice", function()
      assert.same({ "fail", "fail" }, verdicts(models.wrong_variance, 10))
    end)
  end)
end

describe("the vignette's systematic scan", function()
  it("is found irreversible on each of 100 seeds #slow", function()
    for seed = 1, 100 do
      local result = mc.check_mcmc_reversible(models.systematic_scan, { thinning = 1, seed = seed })
      assert.equal("irreversible", result.pattern)
    end
  end)

  it("is found irreversible with no options, and is said not to be wrong", function()
    local message = tostring(mc.check_mcmc_reversible(models.systematic_scan, { seed = 1 }))
    assert.matches("^FAIL.*not reversible.*systematic scan.*is not wrong", message)
  end)
end)
