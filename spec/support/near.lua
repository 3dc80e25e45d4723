local assert = require "luassert"

---Asserts that numbers, or arrays of them, agree to a relative tolerance.
local function near(expected, actual, tolerance)
  if type(expected) ~= "table" then
    assert.near(expected, actual, (tolerance or 1e-11) * math.abs(expected))
    return
  end
  assert.equal(#expected, #actual)
  for i, value in ipairs(expected) do
    near(value, actual[i], tolerance)
  end
end

return near
