local densities = require "hosts.densities"
local mc = require "ergodic"

local function model_of(description, params)
  return { params = params, target = function() return densities.normal(description) end }
end

---How the module's tally changes while `job` runs.
local function tally_of(job)
  local before = densities.tally()
  job()
  local change = densities.tally()
  for name, count in pairs(before) do
    change[name] = change[name] - count
  end
  return change
end

local function assert_refuses(message, ...)
  local ok, problem = pcall(...)
  assert.is_false(ok)
  assert.matches(message, problem, 1, true)
end

describe("a density written in C", function()
  local kernels = {
    mc.nuts{}, mc.slice{}, mc.adaptive_metropolis{}, mc.metropolis{ scale = 3 },
    mc.gibbs{ mc.nuts{ on = { "a" } }, mc.slice{ on = { "b" } } },
  }
  for _, kernel in ipairs(kernels) do
    it("is sampled by " .. kernel.name .. ", with or without a gradient: means within 5 errors", function()
      for _, gradient in ipairs({ true, false }) do
        local model = model_of({ 1, 0, sd = 2, gradient = gradient }, { a = mc.real(), b = mc.positive() })
        local rows = mc.sample(model, { kernel = kernel, draws = 2000, seed = 1 }):summary()
        assert.near(1, rows.a.mean, 5 * rows.a.mcse_mean)
        assert.near(2 * math.sqrt(2 / math.pi), rows.b.mean, 5 * rows.b.mcse_mean)
      end
    end)
  end

  it("is a model by itself, and is asked for a gradient only if it has one", function()
    local function gradients(has_one)
      return tally_of(function() mc.sample(densities.normal{ 0, gradient = has_one }, { seed = 1 }) end).gradients
    end
    assert.equal(0, gradients(false))
    assert.is_true(gradients(true) > 4000)
  end)

  it("has a mode", function()
    for _, gradient in ipairs({ true, false }) do
      assert.near(-3, mc.mode(model_of({ 1, -3, gradient = gradient }), { seed = 1 }).state[2], 1e-4)
    end
  end)

  it("leaves the host's thread only if it is thread-safe, and gives the same draws #threads", function()
    local draws, off_thread = {}, {}
    for i, threads in ipairs({ false, true }) do
      off_thread[i] = tally_of(function()
        local model = model_of({ 1, 2, gradient = true, threads = threads })
        draws[i] = mc.sample(model, { workers = threads and 4 or nil, draws = 20000, seed = 1 }):draws("theta[2]")
      end).off_thread
    end
    assert.equal(0, off_thread[1])
    assert.is_true(off_thread[2] > 0)
    assert.equal(mc.sum(draws[1]), mc.sum(draws[2]))
  end)

  it("is never shared between threads", function()
    local shared = densities.normal{ 0, gradient = true, threads = true }
    assert.equal(0, tally_of(function() mc.sample(shared, { seed = 1 }) end).off_thread)
  end)

  it("lives as long as its chain, and is released once", function()
    local function held()
      collectgarbage()
      collectgarbage()
      local tally = densities.tally()
      return tally.made - tally.released
    end
    local before, box = held(), {}
    box.chain = mc.chain(model_of({ 5, gradient = true }), { seed = 1 })
    assert.equal(before + 1, held())
    assert.near(5, box.chain:advance(500):state()[1], 5)
    box.chain = nil
    assert.equal(before, held())
  end)

  it("is not called after its release", function()
    local survivor
    setmetatable({ densities.normal{ 0 } }, { __gc = function(self) survivor = self[1] end })
    collectgarbage()
    assert_refuses("the log density is NaN", mc.chain, survivor, { init = { 0 } })
  end)

  it("must have the state's size", function()
    assert_refuses("takes 2 numbers, but the state has 3", mc.sample, model_of({ 0, 0 }, mc.real(3)))
    assert_refuses("dim must be from 1 to 1000000, got 0", densities.normal, {})
  end)

  describe("in tests, at level 1e-5,", function()
    -- With a standard normal prior and one observation of sd 1, the posterior has mean y / 2.
    local function conjugate(shrinkage, variance)
      return {
        genprior = function() return { mc.normal.draw(0, 1) } end,
        gendata = function(theta) return mc.normal.draw(theta[1], 1) end,
        target = function(y) return densities.normal{ shrinkage * y, sd = variance ^ 0.5, gradient = true } end,
      }
    end
    for _, check in ipairs({ "check_mcmc", "check_mcmc_reversible", "check_calibrated" }) do
      it("passes " .. check .. " only if it is right", function()
        local opts = { kernel = mc.nuts{}, n = 100, seed = 1 }
        assert.equal("pass", mc[check](conjugate(0.5, 0.5), opts).verdict)
        assert.equal("fail", mc[check](conjugate(1, 0.5), opts).verdict)
        assert.equal("fail", mc[check](conjugate(0, 1), opts).verdict, "it ignores the data")
      end)
    end
  end)
end)

describe("the check of a host's gradient", function()
  for _, factor in ipairs({ -1, 0, 1.02, 0 / 0, math.huge }) do
    it("names a derivative that is " .. factor .. " times the right one, in any units", function()
      for _, unit in ipairs({ 1e-39, 1, 1e12 }) do
        local model = model_of({ unit, unit, unit, sd = unit, gradient = true, wrong = 3, factor = factor })
        assert_refuses("mc.sample: the gradient of the model's target is wrong for b[2]:", mc.sample, model,
          { init = { a = 2 * unit, b = { 2 * unit, 2 * unit } }, seed = 1 })
      end
    end)
  end

  it("gives both slopes, and runs for chains, modes and new data", function()
    local model = { target = function(factor)
      return densities.normal{ 0, gradient = true, wrong = 1, factor = factor }
    end }
    for _, call in ipairs({ mc.chain, mc.mode }) do
      assert_refuses("it gives -6 where the density's slope is -3", call, model, { init = { 3 }, data = 2 })
    end
    local chain = mc.chain(model, { data = 1, seed = 1 })
    assert_refuses("is wrong for theta[1]", chain.set_data, chain, 2)
  end)

  it("sees through constraints, and passes over what is fixed", function()
    local model = model_of({ 0, 0, 0, 0, gradient = true, wrong = 1, factor = 2 },
      { s = mc.positive(), w = mc.simplex(3) })
    assert_refuses("wrong for s, on the unconstrained scale", mc.chain, model, { seed = 1 })
    assert.is_true(mc.chain(model, { fixed = { s = 1 }, seed = 1 }).warming_up)
  end)

  it("refuses a value that depends on whether a gradient is wanted", function()
    assert_refuses("returns 1.5 when it is asked for a gradient, and -0.5 when it is not", mc.chain,
      model_of({ 0, gradient = true, shift = 2 }), { init = { 1 } })
  end)

  it("accepts right gradients: at kinks and modes, far from zero, and in single precision", function()
    mc.seed(1)
    for trial = 1, 400 do
      local sd = 10 ^ mc.uniform.draw(-8, 8)
      local mean = trial % 5 == 0 and 0 or sd * 10 ^ mc.uniform.draw(-3, 4)
      local laplace, single = trial % 2 == 0, trial % 3 == 0
      local model = model_of({ mean, -mean, sd = sd, gradient = true, laplace = laplace, single = single })
      assert.has_no.errors(function() mc.chain(model, { init = { mean, mc.normal.draw(-mean, sd) } }) end)
    end
  end)
end)

describe("nc1pi0 in C", function()
  local model, counts = dofile("examples/embed/nc1pi0.lua")

  it("has the density of the Lua model, and Stan's means within 5 errors and sds within 15%", function()
    local fit = mc.sample(model, { data = counts, seed = 1 })
    local in_lua, theta = dofile("examples/nc1pi0/model.lua").model, fit:state(1)
    assert.near(in_lua.logprior(theta) + in_lua.loglik(theta, counts), fit:draws("lp__")[1], 1e-8)

    local reference = mc.read_csv("spec/data/nc1pi0_reference.csv")
    assert.equal(#reference.mean, #fit.names)
    for i, name in ipairs(fit.names) do
      local row = fit:summary()[name]
      assert.near(reference.mean[i], row.mean, 5 * math.sqrt(row.mcse_mean ^ 2 + reference.mcse_mean[i] ^ 2), name)
      assert.near(1, row.sd / reference.sd[i], 0.15, name)
    end
  end)

  it("matches the model's simulators, at level 1e-5 #slow", function()
    mc.expect_mcmc(model, { kernel = mc.nuts{}, thinning = 2, n = 200, seed = 1 })
  end)
end)
