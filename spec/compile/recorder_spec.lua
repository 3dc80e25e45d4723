local compile = require "ergodic.compile"
local core = require "ergodic.core"
local mc = require "ergodic"
local support = require "spec.support.compiled"

local PROBES = { { 0.7, 0.2 }, { 0.9, 0.4 }, { 0.6, 0.3 } }

-- What a target does: the path that holds, or else the closure.
local function evaluate(compiled, x)
  local found = compiled:find(x)
  return type(found) == "number" and found or found:value(x)
end

local function assert_faithful(f, settings)
  local compiled = assert(compile.density(f, PROBES, settings))
  for _, x in ipairs(support.points(200, 2, -3, 3)) do
    local expected, value = f(x), evaluate(compiled, x)
    assert.is_true(expected == value or math.abs(expected - value) < 1e-12, table.concat(x, " "))
  end
  return compiled
end

local function refusal(f, probes)
  local compiled, why_not = compile.density(f, probes or PROBES, { position = "model.lua:1" })
  assert.is_nil(compiled)
  return why_not
end

describe("the recorder", function()
  before_each(function() mc.seed(3) end)

  local exp, floor = math.exp, math.floor
  local Vector = {}
  Vector.__mul = function(k, v) return setmetatable({ k * v[1], k * v[2] }, Vector) end

  local faithful = {
    ["math functions in locals and tail calls"] = function(x) return exp(x[1] * exp(x[2] / 9)) end,
    ["branches"] = function(x) return x[1] < x[2] and x[1] ^ 2 or (x[2] >= 0 and -x[2] or x[1] * x[2]) end,
    ["early returns"] = function(x)
      if x[1] <= 0 then
        return -math.huge
      end
      return math.log(x[1]) * x[2]
    end,
    ["math.floor as a table key"] = function(x) return ({ [0] = 5, 7, 11 })[floor(x[1])] or x[2] end,
    ["rounding and remainders"] = function(x)
      local whole, fraction = math.modf(x[1])
      return math.ceil(x[2]) + x[1] // 1 + x[2] % -1 + whole * fraction + math.fmod(x[1], 2)
    end,
    ["type"] = function(x) return (type(x[1]) == "number" and math.type(x[2]) == "float") and tonumber(x[1]) or 0 end,
    ["value-dependent loops"] = function(x)
      local size, total = x[1], 0
      while size < 1 do
        size, total = size + 0.5, total + x[2] * size
      end
      return total
    end,
    ["a memo table keyed by the parameter"] = (function()
      local memo = {}
      return function(x)
        memo[x[1]] = memo[x[1]] or exp(x[1])
        return memo[x[1]] + x[2]
      end
    end)(),
    ["a cache of the last call"] = (function()
      local last, cached
      return function(x)
        if x[1] ~= last then
          last, cached = x[1], x[1] ^ 2
        end
        return math.sqrt(cached) + x[2]
      end
    end)(),
    ["table functions, varargs and pcall"] = function(x)
      local list = table.pack(select(2, 0, x[1]))
      table.insert(list, (assert(x[2])))
      table.sort(list)
      return select(2, pcall(exp, list[1])) - list[2]
    end,
    ["a user's own vector type"] = function(x) return (x[1] * setmetatable({ x[2], 1 }, Vector))[1] end,
    ["coroutines"] = function(x) return coroutine.wrap(function() coroutine.yield(0) end)() + x[1] end,
    -- No probe is in the region where these equalities hold.
    ["== on a clamp"] = function(x) return math.max(0, x[1]) == 0 and 5 or math.min(1, x[2]) == 1 and 4 or x[2] end,
    ["== on a count of branches"] = function(x)
      return mc.if_less(x[1], 0, 1, 0) + mc.if_less(x[2], 0, 1, 0) == 1 and 5 or x[2]
    end,
    ["== on a sign"] = function(x) return x[1] / math.abs(x[1]) ~= -1 and x[2] or 3 end,
    ["== on a value that underflows"] = function(x)
      local small = exp(-200 * x[1] ^ 2)
      return small == 0 and -7 or small == math.huge and 1 or x[2]
    end,
    ["a check for NaN"] = function(x)
      local root = math.sqrt(x[1])
      return root ~= root and x[2] or root
    end,
    ["a floor under a probability"] = function(x) return math.log(1 - math.min(1, x[1] ^ 2) + 1e-300) end,
    ["a rare branch that has no recorded form"] = function(x) return x[1] < 0 and #tostring(x[2]) or x[1] end,
  }
  for name, f in pairs(faithful) do
    it("follows " .. name, function() assert_faithful(f) end)
  end

  it("keeps one path for any number of checks of the support", function()
    local compiled = assert_faithful(function(x)
      local total = 0
      for i = 1, 100 do
        local rate = x[1] + x[2] * i
        if rate <= 0 then
          return -math.huge
        end
        total = total + math.log(rate) / 100
      end
      return total
    end)
    assert.equal(1, #compiled.paths)
    assert.is_false(compiled.jumps)
  end)

  it("keeps a rounding apart from its neighbours where doubles are sparse", function()
    local path = core.record_path(function(x) return x[1] // 1 end, { 1e20 }, {}).path
    assert.same({ true, false }, { path:holds({ 1e20 }), path:holds({ 2e20 }) })
  end)

  it("hands discrete parameters over as plain numbers", function()
    local f = function(x) return x[2] == 1 and x[1] ^ 2 or ({ [2] = 3, [3] = 4 })[x[2]] * x[1] end
    local compiled = assert(compile.density(f, { { 0.5, 1 } }, { discrete = { [2] = true } }))
    for k = 1, 3 do
      assert.equal(f({ 2, k }), evaluate(compiled, { 2, k }))
    end
  end)

  it("rejects a point whose invalid parameter goes unused, as the closure does", function()
    local f = function(x) return mc.if_less(x[1], 0, 0, mc.gamma.logpdf(1, x[1], 1)) end
    local value = compile.density(f, PROBES).paths[1]:value({ -0.5, 0 })
    assert.is_true(value ~= value)
  end)

  describe("refuses, with the reason and the line,", function()
    local HERE = "recorder_spec.lua:%d+: "
    local data = mc.normal.draw(1000, 1, 50)
    local refused = {
      ["passes a parameter to tointeger"] = function(x) return math.tointeger(x[1]) or 0 end,
      ["passes a parameter to format"] = function(x) return #("%s"):format(x[1]) end,
      ["passes a parameter to rawequal"] = function(x) return rawequal(x[1], 0) and 1 or 0 end,
      ["passes a parameter to mc.truncated_normal.cdf"] = function(x)
        return mc.truncated_normal.cdf(x[1], 1, 1, 0, 2)
      end,
      ["passes a parameter to quantile"] = function(x) return 1 + mc.normal.quantile(x[1], 1, 1) end,
      ["turns a parameter into text"] = function(x) return #select(2, pcall(function() return x[1] .. "" end)) end,
      ["draws random numbers"] = function(x) return x[1] + 0 * math.random() end,
      ["draws random"] = function(x) return x[1] + 0 * mc.normal.draw(0, 1) end,
      ["'for' limit"] = function(x)
        local total = 0
        for _ = 1, x[1] do total = total + 1 end
        return total
      end,
      -- No probe is in the region where these go wrong.
      ["indexes a table with a value"] = function(x) return ({ [0] = 5 })[math.max(x[1], 0) * 2] or x[2] end,
      ["uses == on a value"] = function(x) return math.min(9.5, x[1]) == 9.5 and 5 or x[2] end,
      ["too many ways; mc.if_less"] = function(x)
        local total = 0
        for _, y in ipairs(data) do
          local size = math.abs(y - x[1])
          total = total - (size < 1 and size ^ 2 / 2 or size - 0.5)
        end
        return total
      end,
    }
    for reason, f in pairs(refused) do
      it(reason, function()
        local why_not = refusal(f)
        assert.matches(HERE, why_not)
        assert.matches(reason, why_not, 1, true)
      end)
    end

    it("a density that keeps state, or that == makes differ", function()
      local calls = 0
      assert.matches("^model.lua:1: .*keep state", refusal(function(x)
        calls = calls + 1
        return x[1] + calls
      end))
      assert.matches("^model.lua:1: ", refusal(function(x) return x[1] == 0.9 and 3 or x[2] end))
    end)

    it("a graph past the limit #slow", function()
      local row = mc.normal.draw(0, 1, 2000)
      assert.matches(HERE .. ".*over 16 million", refusal(function(x)
        local total = 0
        for i = 1, 9000 do
          row[1] = i
          total = total + math.sin(mc.dot(row, x))
        end
        return total
      end, { mc.normal.draw(0, 1, 2000) }))
    end)
  end)

  it("tells a jump from a kink", function()
    local probes = { { 0.7, 0.2 }, { -0.4, 0.5 }, { 0.1, -2 } }
    local function jumps(f) return assert(compile.density(f, probes)).jumps end
    assert.is_true(jumps(function(x) return x[1] < 0 and x[2] or x[2] - 1 end))
    assert.is_true(jumps(function(x) return mc.if_less(x[1], 0, 1, 0) - x[2] ^ 2 end))
    assert.is_false(jumps(function(x) return x[1] < 0 and 1e6 * x[1] or -x[1] ^ 2 end))
    assert.is_false(jumps(function(x) return mc.if_less(x[1], 0, x[1], -1e6 * x[1]) - x[2] ^ 2 end))
  end)

  it("notices in an audit that an upvalue has changed", function()
    local centre = 0
    local compiled = assert(compile.density(function(x) return -(x[1] - centre) ^ 2 end, PROBES))
    assert.is_true((compiled:agrees({ 1, 1 })))
    centre = 0.001
    assert.is_false((compiled:agrees({ 1, 1 })))
  end)

  it("turns the stand-ins that a density stored into numbers", function()
    local log, buffer, memo, last, kept = {}, {}, {}, nil, nil
    local scope = setmetatable({}, { __index = _G })
    local store_global = load("latest = ...", "=chunk", "t", scope)
    core.record_path(function(x)
      table.insert(log, x[1] * 2)
      buffer[1], buffer.named, last, kept = x[1], -x[1], x[1] + 1, { x, { x[1] }, mc.log1p({ 0 * x[1] }) }
      memo[x[1]] = 1
      store_global(x[1])
      return x[1]
    end, { 0.25 }, {})
    assert.same({ { 0.5 }, { 0.25, named = -0.25 }, {}, 1.25, { { 0.25 }, { 0.25 }, { 0 } }, 0.25 },
      { log, buffer, memo, last, kept, scope.latest })
  end)

  it("lets a stand-in that a closure captured work as its number", function()
    local captured
    core.record_path(function(x)
      local double = x[1] * 2
      captured = function() return double end
      return x[1]
    end, { 0.25 }, {})
    assert.same({ 1.5, true, "0.5" }, { captured() + 1, captured() < 1, tostring(captured()) })
  end)

  it("can be stopped by the host's hook, which it leaves alone", function()
    local turns, in_recording, host = 0, false, coroutine.running()
    local function hook()
      if in_recording then
        in_recording = false
        error("stopped by the host")
      end
    end
    debug.sethook(hook, "", 100)
    local ok, message = pcall(compile.density, function(x)
      in_recording = coroutine.running() ~= host
      while in_recording do
        turns = turns + 1
      end
      return x[1]
    end, PROBES)
    local after = debug.gethook()
    debug.sethook()
    assert.is_false(ok)
    assert.matches("stopped by the host", message)
    assert.equal(hook, after)
    assert_faithful(function(x) return x[1] * x[2] end)
  end)
end)
