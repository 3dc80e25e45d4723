-- How small a bug each method of expect_mcmc catches, and what a correct sampler costs it.
-- An argument multiplies the number of runs.

local mc = require "ergodic"

local RUNS = math.ceil(60 * (tonumber(arg and arg[1]) or 1))
local seed = 0

local function check(family, size, method)
  seed = seed + 1
  return mc.check_mcmc(family.model(size), { thinning = family.thinning, method = method, seed = seed })
end

local function detection_rate(family, size, method)
  local caught = 0
  for _ = 1, RUNS do
    caught = caught + (check(family, size, method).verdict == "fail" and 1 or 0)
  end
  return caught / RUNS
end

---The mean number of steps that a correct sampler takes, over the thinning.
local function cost(family, method)
  local steps = 0
  for _ = 1, 2 * RUNS do
    local result = check(family, 0, method)
    assert(result.ok, tostring(result))
    steps = steps + result.steps
  end
  return steps / (2 * RUNS) / family.thinning
end

---The size that is caught 80% of the time, by Robbins and Monro's search on its logarithm.
local function smallest_caught(family, start, method)
  local log_size = math.log(start)
  for run = 1, RUNS do
    local caught = check(family, math.exp(log_size), method).verdict == "fail"
    log_size = log_size + 2 / (run + 3) * (0.8 - (caught and 1 or 0))
  end
  return math.exp(log_size)
end

local function judge(what, value, least, most)
  local met = value >= least and value <= most
  print(("- %s: %.4g%s"):format(what, value, met and "" or " MISSED"))
end

local function print_graded()
  print("\n### Share of runs that catch a bug a third or a quarter of mcunit's smallest\n")
  print("| Family | mcunit's smallest | `gandy_scott`: all of it | a third | `paired`: a third | a quarter "
    .. "| Cost, `gandy_scott` | Cost, `paired` |\n|---|--:|--:|--:|--:|--:|--:|--:|")
  local families = require "bench.power.graded"
  local thirds, quarters, costs = 0, 0, 0
  for _, family in ipairs(families) do
    local size = family.mcunit_b80
    local third, quarter = detection_rate(family, size / 3, "paired"), detection_rate(family, size / 4, "paired")
    local own_cost = cost(family, "paired")
    print(("| %s | %.3g | %.2f | %.2f | %.2f | %.2f | %.0f | %.0f |"):format(family.name, size,
      detection_rate(family, size, "gandy_scott"), detection_rate(family, size / 3, "gandy_scott"),
      third, quarter, cost(family, "gandy_scott"), own_cost))
    thirds, quarters, costs = thirds + third, quarters + quarter, costs + own_cost
  end
  print()
  judge("Mean at a third (target 0.7)", thirds / #families, 0.7, 1)
  judge("Mean at a quarter (target 0.8)", quarters / #families, 0.8, 1)
  judge("Mean cost (target at most 2000)", costs / #families, 0, 2000)
end

local function print_held_out()
  print("\n### Families that the method was not tuned to\n")
  print("| Family | Thinning | Smallest, `gandy_scott` | `paired` at half of that | Cost, `paired` |")
  print("|---|--:|--:|--:|--:|")
  local families = require "bench.power.held_out"
  local halves = 0
  for _, family in ipairs(families) do
    local size = smallest_caught(family, family.guess, "gandy_scott")
    local half = detection_rate(family, size / 2, "paired")
    print(("| %s | %d | %.3g | %.2f | %.0f |"):format(family.name, family.thinning, size, half, cost(family, "paired")))
    halves = halves + half
  end
  print()
  judge("Mean at half (target 0.8)", halves / #families, 0.8, 1)
end

print_graded()
print_held_out()
