-- Numbers are copied straight from and to a table's array part. Lua's own indexing is the oracle.

local core = require "ergodic.core"
local mc = require "ergodic"

local function item(i) return i % 3 == 0 and -i or i + 0.25 end

local function filled(array, first, last, step)
  for i = first, last, step or 1 do
    array[i] = item(i)
  end
  return array
end

local function shrunk(array, length)
  for i = #array, length + 1, -1 do
    array[i] = nil
  end
  assert(#array == length) -- which makes Lua note the length in place of the size
  return array
end

---A hash part with room for every item, so that none moves to the array part.
local function with_spare_hash(array)
  for i = 1, 1100 do
    array["key" .. i] = true
  end
  for i = 1, 1100 do
    array["key" .. i] = nil
  end
  return array
end

local SHAPES = {
  ["an empty table"] = function() return {} end,
  ["a constructor"] = function() return { 1, 2.5, -0.0, math.mininteger, math.maxinteger, math.huge } end,
  ["a grown table"] = function() return filled({}, 1, 700) end,
  ["a table filled backwards"] = function() return filled({}, 700, 1, -1) end,
  ["a shrunk table"] = function() return shrunk(filled({}, 1, 1024), 600) end,
  ["a shrunk table that grew again"] = function() return filled(shrunk(filled({}, 1, 1024), 600), 900, 601, -1) end,
  ["items in the hash part"] = function() return { [1] = 0.5, [2] = 7, [3] = -1.5 } end,
  ["items in both parts"] = function()
    return filled(with_spare_hash({ table.unpack(filled({}, 1, 300)) }), 301, 600)
  end,
  ["a table with a metatable"] = function()
    return setmetatable(filled({}, 1, 40), { __index = error, __newindex = error, __mode = "v" })
  end,
}

local function check_copies()
  for name, make in pairs(SHAPES) do
    it("reads " .. name, function()
      local array = make()
      local copy = assert(core.draws_from_array(array)):column(1)
      assert.equal(#array, #copy)
      for i = 1, #array do
        assert.equal(("%a"):format(array[i]), ("%a"):format(copy[i]))
        assert.equal("float", math.type(copy[i]))
      end
    end)

    it("reads blocks of " .. name, function()
      local array = make()
      local tails = mc.uniform.cdf(array, -1024, 1024)
      for i = 1, #array do
        assert.equal(math.min(math.max((array[i] + 1024.0) / 2048, 0), 1), tails[i])
      end
    end)

    it("appends to " .. name, function()
      local array, expected, more = make(), make(), filled({}, 1, 1000)
      core.draws_from_array(more):column(1, array)
      collectgarbage()
      for i = 1, #more do
        rawset(expected, #expected + 1, more[i])
      end
      assert.same(setmetatable(expected, nil), setmetatable(array, nil))
    end)
  end

  it("stops at anything but a number", function()
    for _, other in ipairs { "1", ("1"):rep(100), true, false, {}, print, item, io.stdout, coroutine.create(item) } do
      for _, position in ipairs { 1, 256, 257, 512 } do
        local array = filled({}, 1, 512)
        array[position] = other
        assert.error_matches(function() mc.sum(array) end, ("array%%[%d%%] .* got %s"):format(position, type(other)))
      end
    end
  end)

  it("stops at a hole", function()
    local array = setmetatable(filled({}, 1, 512), { __index = function() return 1 end })
    array[300] = nil
    assert.error_matches(function() mc.sum(array) end, "array%[300%] must be a number, got nil")
  end)

  it("writes counts as integers where they fit", function()
    local counts = mc.poisson.quantile({ 0, 0.5, 1 }, 3)
    assert.same({ 0, 3, math.huge }, counts)
    assert.same({ "integer", "integer", "float" }, { math.type(counts[1]), math.type(counts[2]), math.type(counts[3]) })
  end)
end

describe("copying through a table's slots", check_copies)

describe("copying in a state whose layout is unknown", function()
  local registry, marks = debug.getregistry(), {}

  lazy_setup(function()
    for key, value in pairs(registry) do
      if type(key) == "userdata" and value == true then
        marks[#marks + 1], registry[key] = key, nil
      end
    end
    assert(marks[1], "this Lua's layout should be known")
  end)

  lazy_teardown(function()
    for _, key in ipairs(marks) do
      registry[key] = true
    end
  end)

  check_copies()
end)
