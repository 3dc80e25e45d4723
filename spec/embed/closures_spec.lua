local mc = require "ergodic"

local function standard(x)
  return mc.normal.logpdf(x, 0, 1)
end

describe("chain:advance", function()
  -- NUTS takes at most 1,023 gradients, each of 1 + 2d evaluations when it is a finite difference.
  for kernel, most in pairs({
    [mc.metropolis{ scale = 1 }] = 1, [mc.adaptive_metropolis{}] = 1, [mc.slice{}] = 3 * 200, [mc.nuts{}] = 1024 * 7,
  }) do
    it("does bounded work in each step of " .. kernel.name .. " after the first", function()
      local calls = 0
      local chain = mc.chain(function(x)
        calls = calls + 1
        return standard(x)
      end, { init = { 0, 0, 0 }, kernel = kernel, compile = false, warmup = 200, seed = 1 }):advance(1)
      for step = 2, 300 do
        calls = 0
        assert.equal(step, chain:advance(1).steps)
        assert.is_true(calls >= 1 and calls <= most, calls)
      end
    end)
  end

  it("gives the same states from coroutines that take turns as from one call", function()
    for _, compile in ipairs({ true, false }) do
      local function new(seed) return mc.chain(standard, { init = 0, compile = compile, seed = seed }) end
      local chains = { new(1), new(2) }
      for frame = 0, 99 do
        coroutine.wrap(function() chains[frame % 2 + 1]:advance(10) end)()
        collectgarbage("step")
      end
      for seed, chain in ipairs(chains) do
        assert.equal(new(seed):advance(500):state(), chain:state())
      end
    end
  end)
end)

describe("a closure that yields", function()
  local function error_in_coroutine(f)
    local ok, problem = coroutine.resume(coroutine.create(f))
    assert.is_false(ok)
    return problem
  end

  it("is an error, after which the chain goes on from its last step", function()
    local yielding = false
    local opts = { init = 0, compile = false, warmup = 0, seed = 1 }
    local chain = mc.chain(function(x) return yielding and coroutine.yield() or standard(x) end, opts):advance(5)
    yielding = true
    assert.matches("closures_spec.lua:%d+: .* may not yield", error_in_coroutine(function() chain:advance(5) end))
    yielding = false
    assert.equal(mc.chain(standard, opts):advance(10):state(), chain:advance(5):state())
  end)

  it("is an error in sampling and in tests", function()
    local function pause() coroutine.yield() end
    for _, call in ipairs({
      function() mc.sample(pause, { init = 0 }) end,
      function() mc.sample({ logprior = standard, derived = pause }, { init = 0 }) end,
      function() mc.check_mcmc({ genprior = math.random, stepMCMC = pause }) end,
      function() mc.check_mc_iid_mean(pause, 0) end,
      function() mc.check_mc_test(pause) end,
    }) do
      assert.matches("yield", error_in_coroutine(call))
    end
  end)
end)

describe("a closure that calls ergodic", function()
  local inner = {
    sample = function()
      return mc.sample(standard, { init = 0, chains = 2, warmup = 20, draws = 20, seed = 7 }):state(3)
    end,
    test = function()
      return mc.check_mc_iid_mean(function(n) return mc.normal.draw(0, 1, n) end, 0, { n = 100, seed = 7 }).p_value
    end,
  }
  for name, call in pairs(inner) do
    it("gets from a " .. name .. " what it would outside, and the outer run is undisturbed", function()
      local expected = call()
      for _, compile in ipairs({ true, false }) do
        local opts = { init = 0, kernel = mc.metropolis{ scale = 1 }, chains = 1, warmup = 0, draws = 30, seed = 1,
          compile = compile }
        local nested = mc.sample(function(x) return standard(x - call()) end, opts)
        local plain = mc.sample(function(x) return standard(x - expected) end, opts)
        assert.same(plain:draws("theta"), nested:draws("theta"))
      end
    end)
  end

  it("may sample inside a test, at level 1e-5", function()
    local function step(x)
      return mc.sample(standard, { init = x, kernel = mc.metropolis{ scale = 2 }, chains = 1, warmup = 0, draws = 2,
        compile = false }):state(2)
    end
    mc.expect_mcmc({ genprior = function() return mc.normal.draw(0, 1) end, stepMCMC = step },
      { n = 100, thinning = 1, seed = 1 })
  end)
end)
