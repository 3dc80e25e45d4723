-- Finds the bucket that holds a trial's success probability, as Gandy, Hahn and Ding (2020) do.

local buckets = require "ergodic.expect.buckets"
local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local report = require "ergodic.expect.report"
local settings = require "ergodic.expect.settings"

local DEFAULT_EPSILON = 1e-3

local RULES = {
  buckets = options.required(options.rule("an array of { name, lo, hi }", function(value)
    return type(value) == "table"
  end)),
  ok = options.required(options.rule("a bucket's name or an array of them", function(value)
    return type(value) == "string" or type(value) == "table"
  end)),
  epsilon = options.between(0, 1),
  level = options.between(0, 1),
  max_trials = options.whole(1, 1000000000, 10000000),
}

local bernoulli = {}

---Runs trials until the range that is left fits in a bucket, or they run out.
---@param call string
---@param trial function
---@param list ergodic.Bucket[]
---@param opts table
---@return table
local function locate(call, trial, list, opts)
  local ends = buckets.inner_ends(list)
  local run = core.trials(ends, opts.level)
  while true do
    local trials, successes, above, below = run:state()
    local lo, hi = ends[above] or 0, ends[below] or 1
    local bucket = buckets.holding(list, lo, hi)
    if (bucket and trials > 0) or trials >= opts.max_trials then
      return { bucket = bucket, lo = lo, hi = hi, trials = trials, successes = successes }
    end
    local valid, value = run:narrow(trial, bucket and 1 or opts.max_trials)
    if not valid then
      errors.raise("%s: trial() must return a boolean, 0 or 1, but call %d returned %s", call, run:state() + 1,
        errors.describe(value))
    end
  end
end

---@param bucket ergodic.Bucket
---@return string
local function show(bucket)
  return ("%s (%g to %g)"):format(errors.describe(bucket.name), bucket.lo, bucket.hi)
end

---@param call string
---@param trial any
---@param given any
---@return ergodic.Report
local function run_test(call, trial, given)
  options.check_type(call, "trial", trial, "function")
  local opts = settings.check(call, given, RULES)
  opts.level = math.min(opts.level or 1, opts.epsilon or opts.level or DEFAULT_EPSILON)
  local list = buckets.check(call, opts.buckets, opts.ok)
  local found = core.with_streams(core.streams(opts.seed, "trials"), locate, call, trial, list, opts)

  local rate = found.successes / found.trials
  local wanted, nearest = buckets.nearest_ok(list, rate)
  local verdict, headline = "untested", "no bucket was certain; raise max_trials, or let the buckets overlap more"
  if found.bucket and found.bucket.ok then
    verdict, headline = "pass", "the success probability is in " .. show(found.bucket)
  elseif found.bucket then
    verdict, headline = "fail", ("the success probability is in %s, not %s"):format(show(found.bucket), show(wanted))
  end
  return report.new{
    title = "Bernoulli test", verdict = verdict, headline = headline,
    details = { ("%d of %d trials succeeded (%.4g), which puts the probability between %g and %g"):format(
      found.successes, found.trials, rate, found.lo, found.hi) },
    statistic = "success probability", p_value = core.binomial_p_value(found.successes, found.trials, nearest),
    bucket = found.bucket and found.bucket.name, rate = rate, interval = { found.lo, found.hi },
    replicates = found.trials, seed = opts.seed, level = opts.level,
  }
end

---Tests that a trial's success probability lies in a bucket named by `ok`: the level of a test, say, or the coverage
---of an interval. Returns the report of a pass, and raises otherwise.
---
---It runs as many trials as it needs. The bucket that it finds is wrong with chance at most `epsilon`; where two
---overlap, it may find either. The report has that `bucket`, the observed `rate` and the `interval` that is left.
---
---Options: `buckets` (an array of `{ name, lo, hi }` that overlap and cover 0 to 1; names may repeat), `ok` (a name or
---an array of them), `epsilon` (1e-3; `level` means the same), `max_trials` (1e7; after that it is untested), `seed`.
---
---```lua
---mc.expect_bernoulli(function() return math.abs(mc.normal.draw(0, 1)) < 1.96 end, {
---  buckets = { { "low", 0, 0.945 }, { "ok", 0.94, 0.96 }, { "high", 0.955, 1 } }, ok = "ok", seed = 1,
---})
---```
---@param trial fun(): boolean|integer
---@param opts table
---@return ergodic.Report
function bernoulli.expect_bernoulli(trial, opts)
  return report.expect(run_test("mc.expect_bernoulli", trial, opts))
end

---Like `mc.expect_bernoulli`, but returns the report whatever its verdict.
---
---```lua
---print(mc.check_bernoulli(function() return math.random() < 0.3 end, {
---  buckets = { { "rare", 0, 0.2 }, { "common", 0.1, 1 } }, ok = "rare",
---}))
---```
---@param trial fun(): boolean|integer
---@param opts table
---@return ergodic.Report
function bernoulli.check_bernoulli(trial, opts)
  return run_test("mc.check_bernoulli", trial, opts)
end

return bernoulli
