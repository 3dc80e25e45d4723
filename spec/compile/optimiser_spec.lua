local mc = require "ergodic"
local support = require "spec.support.compiled"

local function loop(count, term)
  return function(x)
    local total = 0
    for i = 1, count do
      total = total + term(x, i)
    end
    return total
  end
end

describe("the optimiser", function()
  local t, y
  before_each(function()
    mc.seed(2)
    t, y = mc.uniform.draw(0, 3, 1003), mc.normal.draw(1, 1, 1003)
  end)

  local regressions = {
    logpdf = function(x, i) return mc.normal.logpdf(y[i], x[1] + x[2] * t[i], x[3]) end,
    standardised = function(x, i) return -0.5 * ((y[i] - x[1] - x[2] * t[i]) / x[3]) ^ 2 - math.log(x[3]) end,
    variance = function(x, i) return -(y[i] - x[1] - x[2] * t[i]) ^ 2 / (2 * x[3] ^ 2) end,
    weighted = function(x, i) return mc.normal.logpdf(y[i], x[1] + x[2] * t[i] + x[3] * t[i] ^ 2, t[i] + 1) end,
    wide = function(x, i) return mc.normal.logpdf(y[i], mc.dot(x, { 1, t[i], y[1004 - i], t[i] ^ 2, i, 0 }), x[6]) end,
  }
  for name, term in pairs(regressions) do
    it("folds a normal regression's data away: " .. name, function()
      local lanes = 0
      for _, count in pairs(support.work(support.check(loop(1003, term), 6, 0.5, 1.5))) do
        lanes = lanes + count
      end
      assert.is_true(lanes < 30, lanes)
    end)
  end

  it("keeps its digits when it folds data far from zero", function()
    local f = loop(1003, function(x, i) return mc.normal.logpdf(1e8 + y[i], x[1] + x[2] * t[i], x[3]) end)
    local point = { 1e8 + 1, 0.01, 1 }
    assert.near(f(point), require("ergodic.compile").density(f, { point }).paths[1]:value(point), 1e-5)
  end)

  local vectorised = {
    curve = function(x, i) return mc.student_t.logpdf(y[i], 4, x[1] * math.exp(-x[2] * t[i]), x[3]) end,
    groups = function(x, i) return mc.poisson_log.logpdf(i % 3, x[i // 100 + 1] + x[12] * t[i]) end,
    crossed = function(x, i) return mc.bernoulli_logit.logpdf(i % 2, x[i % 5 + 1] * (x[i % 7 + 6] - t[i])) end,
    mixture = function(x, i)
      return mc.logsumexp({ mc.normal.logpdf(y[i], x[1], x[2]), mc.normal.logpdf(y[i], x[3], x[4]), x[5] })
    end,
    hinge = function(x, i) return mc.normal.logpdf(y[i], x[1] * math.max(0, t[i] - x[2]), x[3]) end,
  }
  for name, term in pairs(vectorised) do
    it("runs a scalar loop as vectors: " .. name, function()
      assert.is_true(support.work(support.check(loop(1003, term), 12, 0.5, 1.5)).steps < 100)
    end)
  end

  it("runs a linear recurrence as a scan, and what hangs off it as vectors", function()
    local work = support.work(support.check(function(x)
      local variance, total = 1, 0
      for i = 1, 300 do
        total = total + mc.normal.logpdf(y[i], x[1], math.sqrt(variance))
        variance = x[2] + x[3] * (y[i] - x[1]) ^ 2 + x[4] * variance
      end
      return total
    end, 4, 0.2, 0.8))
    assert.is_true(work.scan > 280 and work.LOG > 280 and work.steps < 100)
  end)

  it("follows a recurrence that only its feedback keeps bounded", function()
    support.check(function(x)
      local size, total = 0.1, 0
      for i = 1, 500 do
        size = size + 0.5 * (size - size * size / x[1])
        total = total + mc.normal.logpdf(y[i], size, x[2])
      end
      return total
    end, 2, 0.5, 1.5)
  end)

  -- Each new value combines earlier ones, so that values are shared, nested and left unused.
  local moves = {
    function(a, b) return a + b end,
    function(a, b, c) return a - c * b end,
    function(a, b) return a * b end,
    function(a, b) return a / (1 + b ^ 2) end,
    function(a, b, c) return ((a - c) / (2 + math.sin(b))) ^ 2 / 4 end,
    function(a, _, c) return c * a + 1 end,
    function(a, b) return math.exp(-a * a) + math.log(1 + b * b) end,
    function(a, b, c) return mc.logsumexp({ a, b, c }) end,
    function(a, b, c) return mc.normal.logpdf(c, a, 1 + mc.inv_logit(b)) / 4 end,
    function(a, b, c) return mc.sum({ a, b, a, c }) / 3 end,
    function(a, b) return mc.if_less(a, 1e9, math.cos(b), a) end,
  }

  local function random_program(length, inputs)
    local program = {}
    for k = 1, length do
      local newest = inputs + k - 1
      program[k] = {
        move = moves[mc.integer.draw(1, #moves)],
        a = mc.integer.draw(math.max(1, newest - 2), newest),
        b = mc.integer.draw(1, newest),
        counts = mc.bernoulli.draw(0.3) == 1,
      }
    end
    return program
  end

  it("keeps the value and gradient of seeded random programs", function()
    for _ = 1, 120 do
      local program, count = random_program(mc.integer.draw(1, 9), 4), mc.integer.draw(1, 9) ^ 3 // 2 + 1
      local recurs, groups, repeats = mc.bernoulli.draw(0.3) == 1, mc.integer.draw(1, 4), mc.integer.draw(1, 500)
      support.check(function(x)
        local total, carried = 0, x[3]
        for i = 1, count do
          local values = { x[1], x[2], carried, x[3 + i % groups] }
          for _, step in ipairs(program) do
            values[#values + 1] = step.move(values[step.a], values[step.b], y[i % repeats + 1])
            total = total + (step.counts and t[i] * values[#values] or 0)
          end
          total = total + values[#values]
          carried = recurs and 0.5 * carried + 0.05 * math.sin(y[i]) * mc.inv_logit(values[#values]) or carried
        end
        return total
      end, 6, -1, 1)
    end
  end)
end)
