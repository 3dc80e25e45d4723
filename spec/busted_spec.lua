local mc = require "ergodic"
local samplers = require "spec.support.samplers"
local shell = require "spec.support.shell"

require "ergodic.busted"

describe("under busted", function()
  local opts = { thinning = 1, seed = 1, n = 100 }

  it("each test is an assertion that returns its report", function()
    assert.equal("pass", assert.mcmc(samplers.exact(), opts).verdict)
    assert.is_not.mcmc(samplers.exact(3), opts)
    assert.mc_iid_mean(function(n) return mc.normal.draw(0, 1, n) end, 0, { seed = 1 })
    assert.is_not.mc_test(function() return 0 end)
  end)

  it("a test that does not pass is a failure at the spec's line, and misuse is an error", function()
    local folder = shell.new_folder()
    finally(function() shell.remove_folder(folder) end)
    shell.write(folder .. "/user_spec.lua", [[
      local mc, samplers = require "ergodic.busted", require "spec.support.samplers"
      local opts = { thinning = 1, n = 20, seed = 1 }
      local stuck = samplers.with(samplers.exact(), { stepMCMC = function(t) return t end })
      it("a", function() mc.expect_mcmc(samplers.exact(5), opts) end)
      it("b", function() assert.mcmc(stuck, opts) end)
      it("c", function() assert.is_not.mcmc(stuck, opts) end)
      it("d", function() mc.expect_mcmc(stuck, { thinning = 0 }) end)
      it("e", function() assert.is_not.mcmc(stuck, { thining = 1 }) end)
      it("f", function() assert.mcmc({ genprior = stuck.genprior, stepMCMC = function() end }) end)
    ]])
    local output = shell.run("busted -o plainTerminal " .. shell.quote(folder .. "/user_spec.lua"))
    assert.matches("0 successes / 3 failures / 3 errors", output)
    assert.matches("user_spec.lua:8: mc.check_mcmc: unknown option.*user_spec.lua:9: mc.check_mcmc: stepMCMC", output)
    assert.matches("user_spec.lua:4: FAIL.*user_spec.lua:5: UNTESTED.*user_spec.lua:6: Expected the test", output)
  end)
end)
