-- Seeded properties over extreme and malformed arguments.
local core = require "ergodic.core"
local mc = require "ergodic"

local huge, nan = math.huge, 0 / 0

local numbers = {
  0, 1, -1, 2, 0.5, 7, 100, 1e3, 1e9, 1e15, 2 ^ 53, 1e18, 1e30, 1e155, 1e300, 1e308, 1.7976931348623157e308, -1e308,
  1e-3, 1e-9, 1e-17, 1e-155, 1e-300, 5e-324, -5e-324, 1 - 2 ^ -53, 710, -745, huge, -huge, nan, math.maxinteger,
  math.mininteger,
}

local arities = {
  normal = 2, uniform = 2, exponential = 1, gamma = 2, inverse_gamma = 2, beta = 2, chisq = 1, student_t = 3,
  cauchy = 2, lognormal = 2, weibull = 2, logistic = 2, laplace = 2, bernoulli = 1, poisson = 1, binomial = 2,
  negative_binomial = 2, geometric = 1, integer = 2, bernoulli_logit = 1, binomial_logit = 2, poisson_log = 1,
  truncated_normal = 4,
}

local function pick(items) return items[math.random(#items)] end

local function extreme()
  return math.random(4) > 1 and pick(numbers) or 10 ^ (40 * math.random() - 20)
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

-- What is wrong with a valid law's answers at x and at the probability p, if anything.
local function fault(family, parameters, x, p)
  local function at(name, value) return family[name](value, table.unpack(parameters)) end
  local logpdf, cdf, sf = at("logpdf", x), at("cdf", x), at("sf", x)
  local quantile, isf = at("quantile", p), at("isf", p)
  if not (logpdf == logpdf and cdf >= 0 and cdf <= 1 and sf >= 0 and sf <= 1 and math.abs(cdf + sf - 1) < 1e-9) then
    return ("logpdf %g, cdf %g, sf %g at %.17g"):format(logpdf, cdf, sf, x)
  elseif quantile ~= quantile or isf ~= isf then
    return ("a NaN quantile at %g"):format(p)
  end
end

describe("with extreme parameters", function()
  for _, name in ipairs(sorted_keys(arities)) do
    it(name .. " gives an error or answers that are not NaN", function()
      math.randomseed(3)
      mc.seed(3)
      local family, faults, valid = mc[name], {}, 0
      for _ = 1, 8000 do
        local parameters = {}
        for i = 1, arities[name] do
          parameters[i] = extreme()
        end
        local ok, draw = pcall(family.draw, table.unpack(parameters))
        if ok then
          valid = valid + 1
          local x = math.random(2) == 1 and draw or extreme()
          local p = pick { 0, 5e-324, 1e-200, 1e-9, 0.3, 0.5, 1 - 2 ^ -53, 1 }
          local found = draw ~= draw and "a NaN draw" or x == x and fault(family, parameters, x, p)
          faults[#faults + 1] = found and #faults < 4 and table.concat(parameters, ", ") .. ": " .. found or nil
        else
          assert.matches("mc." .. name .. ".draw: ", draw, 1, true)
        end
      end
      assert.is_true(valid > 50)
      assert.equal("", table.concat(faults, "\n"))
    end)
  end
end)

local function odd_value(depth)
  local kind = math.random(depth > 1 and 5 or 10)
  if kind <= 4 then
    return pick(numbers)
  elseif kind == 5 then
    return ({ "1", true, print, coroutine.running(), io.stdout, nil })[math.random(6)]
  elseif kind == 6 then
    local cyclic = {}
    cyclic[1] = cyclic
    local raising = setmetatable({}, { __index = error, __len = error })
    return pick { cyclic, raising, { a = 1 }, { 1, nil, 3 }, { [0] = 1 }, { [1 << 40] = 1 } }
  elseif kind == 7 then
    local diagonal = pick(numbers)
    return { { diagonal, 0 }, { 0, pick { 1, diagonal } } }
  end
  local array = {}
  for i = 1, pick { 0, 1, 2, 2, 2, 3 } do
    array[i] = odd_value(depth + pick { 1, 2 })
  end
  return array
end

local function every_function()
  local normal = mc.mvnormal({ 0, 0 }, { { 1, 0 }, { 0, 1 } })
  local functions = { function(...) return normal:draw(...) end, function(...) return normal:logpdf(...) end }
  for _, name in ipairs(sorted_keys(core.distributions)) do
    local members = type(mc[name]) == "table" and mc[name] or { mc[name] }
    for _, key in ipairs(sorted_keys(members)) do
      functions[#functions + 1] = members[key]
    end
  end
  return functions
end

describe("with malformed arguments", function()
  it("every function returns, or raises an error that names it", function()
    math.randomseed(4)
    local returned = 0
    for _, f in ipairs(every_function()) do
      for _ = 1, 400 do
        local arguments = { odd_value(0), odd_value(0), odd_value(0), odd_value(0), odd_value(0) }
        local ok, message = pcall(f, table.unpack(arguments, 1, math.random(0, 5)))
        returned = returned + (ok and 1 or 0)
        if not ok and not message:find("mc%.[%w_.]+: ") then
          error(message)
        end
      end
    end
    assert.is_true(returned > 500)
  end)

  it("a count hook can stop a long call", function()
    local worker = coroutine.create(mc.gamma.draw)
    debug.sethook(worker, function() error("stopped") end, "", 1000)
    local ok, message = coroutine.resume(worker, 2, 1, 1000000)
    assert.is_false(ok)
    assert.matches("stopped", message)
  end)
end)
