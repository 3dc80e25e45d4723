-- The least that a C function can spend on Lua arrays of n numbers: copying them, with no arithmetic.

local core = require "ergodic.core"
local harness = require "bench.harness"
local mc = require "ergodic"

local known = {}

---The seconds to `read` one array, to `write` a new one, and for `both`.
return function(n)
  if not known[n] then
    local array, store = mc.uniform.draw(0, 1, n), core.draws(n)
    store:append(array)
    local write = harness.seconds(function() store:row(1) end)
    local read = harness.seconds(function() mc.sum(array) end)
    known[n] = { read = read, write = write, both = read + write }
  end
  return known[n]
end
