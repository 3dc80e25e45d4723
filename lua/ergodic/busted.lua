-- Makes each test a luassert assertion: `assert.mcmc(model, opts)`, `assert.is_not.mcmc(model, opts)`.

local luassert = require "luassert"
local mc = require "ergodic"

local TESTS = {
  "mcmc", "mcmc_reversible", "mc_iid_ks", "mc_iid_chisq", "mc_iid_mean", "mc_test", "bernoulli", "calibrated",
}

for _, name in ipairs(TESTS) do
  luassert:register("assertion", name, function(state, arguments)
    local result = mc["check_" .. name](table.unpack(arguments, 1, arguments.n))
    if state.mod then
      state.failure_message = tostring(result)
      return result.ok, { result }
    end
    -- Negated, luassert wants false. An untested sampler satisfies neither form.
    state.failure_message = "Expected the test to fail, but:\n" .. tostring(result)
    return result.verdict ~= "fail", { result }
  end)
end

return mc
