-- Values that no call should expect. Each is made afresh from the good value that it replaces.

local mc = require "ergodic"

local values = {}

local function add(name, make)
  values[#values + 1] = { name = name, make = make }
end

local function constant(name, value)
  add(name, function() return value end)
end

local function shallow_copy(good)
  local copy = {}
  for key, value in next, type(good) == "table" and good or { 1, 2, 3 } do
    copy[key] = value
  end
  return copy
end

local function with_all_metamethods(subject, metamethod)
  local metatable = {}
  for event in ("index newindex len pairs call tostring concat eq lt le add sub mul div unm"):gmatch("%a+") do
    metatable["__" .. event] = metamethod
  end
  return setmetatable(subject, metatable)
end

local function refuse()
  error("a metamethod refuses")
end

constant("nil", nil)
constant("false", false)
constant("true", true)
constant("NaN", 0 / 0)
constant("infinity", math.huge)
constant("-infinity", -math.huge)
for _, number in ipairs { 0, -1, 0.5, 5e-324, 1e13, 1e308, -1e308, math.maxinteger, math.mininteger } do
  constant(tostring(number), number)
end
constant("an empty string", "")
constant("a numeral", "1")
constant("a format with a zero byte", "%s%d\0\255")
constant("a long string", ("x"):rep(5000))
constant("a function", function() end)
constant("a coroutine", coroutine.create(print))
constant("another class's userdata", mc.mvnormal({ 0 }, { { 1 } }))

add("a closed file", function()
  local file = assert(io.tmpfile())
  file:close()
  return file
end)
add("an empty table", function() return {} end)
add("an array of strings", function() return { "a", "b" } end)
add("an array with holes", function() return { 1, nil, 3, [7] = 4 } end)
add("a ragged matrix", function() return { { 1, 2 }, { 3 }, {} } end)
add("odd keys", function() return { [true] = 1, [0.5] = 2, [{}] = 3, [0] = 4 } end)

add("a cycle", function(good)
  local cycle = shallow_copy(good)
  cycle[next(cycle) or 1] = cycle
  return cycle
end)

local deep, doubling = {}, { 1 }
for _ = 1, 20000 do
  deep = { deep }
end
for _ = 1, 60 do
  doubling = { doubling, doubling }
end
constant("a very deep table", deep)
constant("a table with 2^60 paths", doubling)

add("a sparse table whose length is 2^40", function()
  local entries = {}
  for power = 40, 0, -1 do
    entries[#entries + 1] = ("[%d] = 1"):format(1 << power)
  end
  return load("return { " .. table.concat(entries, ", ") .. " }")()
end)

add("metamethods that raise", function(good) return with_all_metamethods(shallow_copy(good), refuse) end)
add("nothing but metamethods that raise", function() return with_all_metamethods({}, refuse) end)
add("metamethods that return the table", function(good)
  return with_all_metamethods(shallow_copy(good), function(self) return self end)
end)
add("an endless array", function()
  return setmetatable({}, { __index = function() return 1 end, __len = function() return math.maxinteger end })
end)
add("a length that lies", function(good)
  return setmetatable(shallow_copy(good), { __len = function() return -3 end })
end)
add("a hidden metatable", function(good) return setmetatable(shallow_copy(good), { __metatable = false }) end)

add("a table that empties when it is searched", function(good)
  local function empty(self)
    for key in next, self do
      rawset(self, key, nil)
    end
    collectgarbage("step")
  end
  return setmetatable(shallow_copy(good), { __index = empty })
end)

return values
