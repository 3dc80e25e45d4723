-- How recording time, time per gradient and memory grow from 10,000 to 100,000 observations.

local compile = require "ergodic.compile"
local harness = require "bench.harness"
local mc = require "ergodic"

local models = {
  { "logistic regression", function(p, x, y) return mc.bernoulli_logit.logpdf(y > 0 and 1 or 0, p[1] + p[2] * x) end },
  { "robust curve fit", function(p, x, y) return mc.student_t.logpdf(y, 4, p[1] * math.exp(-p[2] * x), p[3]) end },
  { "normal regression", function(p, x, y) return mc.normal.logpdf(y, p[1] + p[2] * x, p[3]) end },
}

local function megabytes()
  collectgarbage()
  return collectgarbage("count") / 1024
end

local function measure(term, count)
  local x, y, point = mc.uniform.draw(0, 3, count), mc.normal.draw(0, 1, count), { 0.5, 0.7, 1.1 }
  local function density(p)
    local total = 0
    for i = 1, count do
      total = total + term(p, x[i], y[i])
    end
    return total
  end
  local before = megabytes()
  local path = assert(compile.density(density, { point })).paths[1]
  return {
    memory = megabytes() - before,
    recording = harness.seconds(function() compile.density(density, { point }) end),
    gradient = harness.seconds(function() path:gradient(point) end),
    closure = harness.seconds(function() density(point) end),
  }
end

mc.seed(1)
print("\n### Recorded densities\n")
print("| Model | Observations | Recording, ms | Value and gradient, us | Closure's value, us | Kept, MB |")
print("|---|--:|--:|--:|--:|--:|")
for _, model in ipairs(models) do
  for _, count in ipairs({ 10000, 100000 }) do
    local cost = measure(model[2], count)
    print(("| %s | %d | %.1f | %.2f | %.0f | %.2f |")
      :format(model[1], count, cost.recording * 1e3, cost.gradient * 1e6, cost.closure * 1e6, cost.memory))
  end
end
