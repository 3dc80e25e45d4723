-- The least that any code can spend on Lua arrays of n numbers, which take 16 bytes each: passing
-- over that much memory, and getting it from the allocator as an empty table. None of it is our code.

local harness = require "bench.harness"

local SLOT_BYTES = 16

-- A constructor makes its whole table first. A long one is stopped there, before it stores anything.
local function table_maker(n)
  local long = n > 100
  local construct = assert(load(("return { %s %s }"):format(long and "error()," or "nil,", ("nil,"):rep(n - 1))))
  return long and function() pcall(construct) end or construct
end

local known = {}

---The seconds to `read` one array, to `write` a new one, and for `both`.
return function(n)
  if not known[n] then
    local bytes, find = ("."):rep(SLOT_BYTES * n), string.find
    local call = harness.seconds(function() find("", "x", 1, true) end)
    local read = math.max(0, harness.seconds(function() find(bytes, "x", 1, true) end) - call)
    local write = harness.seconds(table_maker(n))
    known[n] = { read = read, write = write, both = read + write }
  end
  return known[n]
end
