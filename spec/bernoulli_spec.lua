local core = require "ergodic.core"
local mc = require "ergodic"
local helpers = require "spec.support.iid"

local check = mc.check_bernoulli
local COVERAGE = { { "low", 0, 0.945 }, { "ok", 0.94, 0.96 }, { "high", 0.955, 1 } }

local function coin(p)
  return function() return math.random() < p end
end

---Keeps to a rate of 0.94, leaving it as late as it can to have `total` successes after `n` trials.
local function side_after(n, total)
  local made, successes = 0, 0
  local run = core.trials({ 0.94 }, 1e-3)
  run:narrow(function()
    made = made + 1
    local success = successes < total and (successes < 0.94 * made - 0.5 or total - successes > n - made)
    successes = successes + (success and 1 or 0)
    return success
  end, n)
  local _, _, above, below = run:state()
  return above == 1 and "above" or below == 1 and "below" or "open"
end

describe("the Bernoulli test", function()
  it("has the published boundaries", function()
    for n, boundary in pairs({ [1000] = { 906, 969 }, [10000] = { 9292, 9503 } }) do
      assert.equal("below", side_after(n, boundary[1]))
      assert.equal("open", side_after(n, boundary[1] + 1))
      assert.equal("open", side_after(n, boundary[2] - 1))
      assert.equal("above", side_after(n, boundary[2]))
    end
  end)

  it("finds the bucket, and says how far off the rate is", function()
    local passed = mc.expect_bernoulli(coin(0.95), { buckets = COVERAGE, ok = "ok", seed = 1 })
    assert.equal("ok", passed.bucket)
    assert.near(0.95, passed.rate, 0.01)
    local failed = check(coin(0.9), { buckets = COVERAGE, ok = "ok", seed = 1 })
    assert.same({ "fail", "low" }, { failed.verdict, failed.bucket })
    helpers.contains(failed, 'in "low" (0 to 0.945), not "ok" (0.94 to 0.96)', "trials succeeded", "seed = 1")
  end)

  it("ends for a probability of 0, of 1, or on a bucket's end", function()
    assert.equal("low", check(coin(0), { buckets = COVERAGE, ok = "ok" }).bucket)
    assert.equal("high", check(coin(1), { buckets = COVERAGE, ok = "ok" }).bucket)
    assert.is_true(check(coin(0.94), { buckets = COVERAGE, ok = { "low", "ok" }, seed = 1 }).ok)
    assert.is_true(check(coin(0.5), { buckets = { { "any", 0, 1 } }, ok = "any" }).ok)
  end)

  it("takes repeated names, any order, and 0 or 1", function()
    local buckets = { { "end", 0.7, 1 }, { "middle", 0.2, 0.8 }, { "end", 0, 0.3 } }
    for p, verdict in pairs({ [0.1] = "pass", [0.5] = "fail", [0.9] = "pass" }) do
      local result = check(function() return mc.bernoulli.draw(p) end, { buckets = buckets, ok = "end", seed = 1 })
      assert.equal(verdict, result.verdict)
    end
  end)

  it("stops a long run four or five standard errors from the threshold", function()
    -- Successes are spread evenly, so that the excess over a half grows steadily.
    local calls = 0
    local function steady()
      calls = calls + 1
      return math.floor(calls * 0.504) > math.floor((calls - 1) * 0.504)
    end
    local result = check(steady, { buckets = { { "low", 0, 0.501 }, { "ok", 0.5, 1 } }, ok = "ok" })
    assert.equal("pass", result.verdict)
    assert.near(4.5, 0.004 * math.sqrt(result.replicates) / 0.5, 0.7)
  end)

  it("is untested when the trials run out", function()
    local result = check(coin(0.95), { buckets = COVERAGE, ok = "ok", max_trials = 100, seed = 1 })
    assert.same({ "untested", 100 }, { result.verdict, result.replicates })
  end)

  it("names each misuse", function()
    local function refuses(text, buckets, ok, trial)
      helpers.refuses(text, check, trial or coin(0.5), { buckets = buckets, ok = ok })
    end
    refuses("call 1 returned 0.95", COVERAGE, "ok", function() return 0.95 end)
    refuses("returned nil", COVERAGE, "ok", function() end)
    refuses("no bucket has that name", COVERAGE, "fine")
    refuses("ok must be", COVERAGE)
    refuses("at least one bucket", COVERAGE, {})
    refuses("only touch at 0.5", { { "a", 0, 0.5 }, { "b", 0.5, 1 } }, "a")
    refuses("none covers 0.4 to 0.5", { { "a", 0, 0.4 }, { "b", 0.5, 1 } }, "a")
    refuses("none covers 0.9 to 1", { { "a", 0, 0.9 } }, "a")
    refuses("none covers 0 to 0.1", { { "a", 0.1, 1 } }, "a")
    refuses("buckets[1] must be { name, lo, hi }", { { 0, 1 } }, "a")
    refuses("0 <= lo < hi <= 1", { { "a", 0, 0 / 0 } }, "a")
  end)

  it("raises at most 73 false alarms in 1,000 seeds at level 0.05", function()
    -- Just outside the failing bucket is the hardest place to be.
    local buckets = { { "low", 0, 0.5 }, { "ok", 0.45, 1 } }
    helpers.few_alarms(check, { buckets = buckets, ok = "ok" }, coin(0.501))
  end)
end)
