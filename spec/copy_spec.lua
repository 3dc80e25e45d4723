local core = require "ergodic.core"

describe("copying a state", function()
  it("shares no table with the original, and keeps sharing, cycles and metatables", function()
    local row, class = { 1, 2.5 }, {}
    local state = setmetatable({ a = row, b = row, name = "x", [row] = true }, class)
    state.self = state
    local copy = core.copy(state)
    assert.is_false(rawequal(row, copy.a))
    assert.same(row, copy.a)
    assert.equal("integer", math.type(copy.a[1]))
    assert.is_true(copy.a == copy.b and copy.self == copy and copy[copy.a] and getmetatable(copy) == class)
  end)

  it("refuses nesting past its limit", function()
    local state = {}
    for _ = 1, 1000 do
      state = { state }
    end
    assert.error_matches(function() core.copy(state) end, "nested more than 200 deep")
  end)

  it("finds a number that is not finite at any depth", function()
    assert.equal(-math.huge, core.not_finite({ a = { 1, { b = -math.huge } } }))
    assert.is_nil(core.not_finite({ a = { 1, "inf" } }))
  end)
end)
