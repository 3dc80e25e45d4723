-- How recording time, time per gradient and memory grow from 10,000 to 100,000 observations.
-- Each row is a process of its own: in one, the small size would reuse memory that the large must fetch.

local compile = require "ergodic.compile"
local harness = require "bench.harness"
local mc = require "ergodic"

local models = {
  { "logistic regression", function(p, x, y) return mc.bernoulli_logit.logpdf(y > 0 and 1 or 0, p[1] + p[2] * x) end },
  { "robust curve fit", function(p, x, y) return mc.student_t.logpdf(y, 4, p[1] * math.exp(-p[2] * x), p[3]) end },
  { "normal regression", function(p, x, y) return mc.normal.logpdf(y, p[1] + p[2] * x, p[3]) end },
}

local function print_row(name, term, count)
  mc.seed(1)
  local x, y, point = mc.uniform.draw(0, 3, count), mc.normal.draw(0, 1, count), { 0.5, 0.7, 1.1 }
  local function density(p)
    local total = 0
    for i = 1, count do
      total = total + term(p, x[i], y[i])
    end
    return total
  end
  local start = os.clock()
  local path = assert(compile.density(density, { point })).paths[1]
  local recording, peak = os.clock() - start, harness.peak()
  local gradient = harness.seconds(function() path:gradient(point) end)
  local closure = harness.seconds(function() density(point) end)
  print(("| %s | %d | %.1f | %.2f | %.0f | %d |")
    :format(name, count, recording * 1e3, gradient * 1e6, closure * 1e6, peak))
end

if arg[1] then
  local model = models[tonumber(arg[1])]
  return print_row(model[1], model[2], tonumber(arg[2]))
end

print("\n### Recorded densities\n")
print("| Model | Observations | Recording, ms | Value and gradient, us | Closure's value, us | Peak MB |")
print("|---|--:|--:|--:|--:|--:|")
io.flush()
for number = 1, #models do
  for _, count in ipairs({ 10000, 100000 }) do
    assert(os.execute(("%s %s %d %d"):format(arg[-1], arg[0], number, count)))
  end
end
