-- Makes each test a luassert assertion: `assert.mcmc(model, opts)`, `assert.is_not.mcmc(model, opts)`.

local luassert = require "luassert"
local mc = require "ergodic"
local public = require "ergodic.public"

---@param check string the name of a test that returns its report
---@return function
local function assertion(check)
  return function(state, arguments)
    local result = mc[check](table.unpack(arguments, 1, arguments.n))
    if state.mod then
      state.failure_message = tostring(result)
      return result.ok, { result }
    end
    -- Negated, luassert wants false. An untested sampler satisfies neither form.
    state.failure_message = "Expected the test to fail, but:\n" .. tostring(result)
    return result.verdict ~= "fail", { result }
  end
end

for _, name in ipairs(public.names) do
  local test = name:match("^check_(.*)")
  if test then
    luassert:register("assertion", test, assertion(name))
  end
end

return mc
