local options = require "ergodic.base.options"

describe("options", function()
  local rules = { draws = options.whole(1, 100, 10), scan = options.one_of({ "random", "systematic" }) }

  it("fills in defaults and turns whole floats into integers", function()
    assert.same({ draws = 10 }, options.check("mc.f", nil, rules))
    assert.equal("integer", math.type(options.check("mc.f", { draws = 1e2 }, rules).draws))
  end)

  it("names a misspelt option and the likely one, at the caller's line", function()
    local ok, message = pcall(function() options.check("mc.f", { drasw = 3 }, rules) end)
    assert.is_false(ok)
    assert.matches('options_spec.lua:%d+: mc.f: unknown option "drasw"; did you mean "draws"%?', message)
  end)

  it("says what a value must be", function()
    assert.error_matches(function() options.check("mc.f", { draws = 0 / 0 }, rules) end,
      "draws must be a whole number from 1 to 100, got NaN")
  end)
end)
