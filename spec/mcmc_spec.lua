-- At the default level, 1e-5, unless another is stated.

local core = require "ergodic.core"
local mc = require "ergodic"
local samplers = require "spec.support.samplers"

local exact, with, normal = samplers.exact, samplers.with, mc.normal.draw

local function check(model, opts)
  return mc.check_mcmc(model, with({ thinning = 1, seed = 1 }, opts or {}))
end

---A model without data whose step is a fresh draw, spoilt by `spoil`.
local function redrawing(draw, spoil)
  return { genprior = draw, stepMCMC = function() return (spoil or function(x) return x end)(draw()) end }
end

describe("the published tests", function()
  it("have exact two-sample p-values", function()
    local oracle = mc.read_csv("spec/data/ks_two_samples.csv")
    assert.is_true(#oracle.p > 60)
    for i, expected in ipairs(oracle.p) do
      assert.near(1, core.ks_two_p_value(oracle.Dnm[i], oracle.n[i], oracle.m[i]) / expected, 1e-10)
    end
  end)

  it("follow the sequential rule", function()
    local first = 1e-5 / 7
    local onward = first ^ (1 / 7)
    local function decision(stage, p) return core.sequential_decision(1e-5, 7, stage, p) end
    assert.same({ "fail", "continue", "continue", "pass" },
      { decision(1, first), decision(1, 1.01 * first), decision(1, onward), decision(1, 1.01 * onward) })
    assert.same({ "fail", "continue" }, { decision(2, 0.99 * first / onward), decision(2, 1.01 * first / onward) })
    assert.same({ "fail", "pass" }, { decision(7, 0.99 * onward), decision(7, 1.01 * onward) })
  end)

  it("thin to an autocorrelation of about a half", function()
    local function thinning(rho)
      return check(samplers.autoregressive(rho), { thinning = false, method = "gandy_scott" }).thinning
    end
    assert.equal(1, thinning(0.1))
    assert.near(math.log(0.5) / math.log(0.95), thinning(0.95), 4)
  end)
end)

describe("options", function()
  for _, method in ipairs({ "paired", "gandy_scott" }) do
    it("joint draws new data between single steps, by " .. method, function()
      local model, previous = exact(), nil
      local watched = with(model, {
        stepMCMC = function(t, y, thinning)
          assert(thinning == 1 and y ~= previous)
          previous = y
          return model.stepMCMC(t, y)
        end,
      })
      local opts = { joint = true, thinning = 7, method = method }
      assert.equal("pass", check(watched, opts).verdict)
      assert.equal("fail", check(exact(1.3), opts).verdict)
      assert.equal("fail", check(with(model, { stepMCMC = model.genprior }), opts).verdict)
      local stuck = with(model, { stepMCMC = function(t) return t end })
      assert.equal("untested", check(stuck, with(opts, { n = 20 })).verdict)
    end)

    it("p mixes steps with new data, by " .. method, function()
      local opts = { p = 0.5, thinning = 1, nsteps = 5, method = method, seed = 1 }
      local result = mc.expect_mcmc_reversible(exact(), opts)
      assert.near(0.5 * 4, result.steps / result.replicates, 0.15)
      assert.equal("fail", mc.check_mcmc_reversible(exact(1, 0.5), opts).verdict)
    end)
  end

  it("data reaches gendata", function()
    local model = with(exact(), { gendata = function(t, design) return normal(t, design.noise) end })
    assert.equal("pass", check(model, { data = { noise = 1 } }).verdict)
    assert.equal("fail", check(model, { data = { noise = 2 } }).verdict)
  end)

  it("kernel tests the densities against the simulators", function()
    local function model(sd)
      return with(exact(), {
        stepMCMC = false,
        logprior = function(t) return mc.normal.logpdf(t, 0, 1) end,
        loglik = function(t, y) return mc.normal.logpdf(y, t, sd) end,
      })
    end
    local opts = { kernel = mc.metropolis({ scale = 1.5 }), seed = 1 }
    mc.expect_mcmc(model(1), opts)
    mc.expect_mcmc_reversible(model(1), with(opts, { thinning = 2 }))
    assert.equal("fail", mc.check_mcmc(model(1.3), opts).verdict)
  end)

  it("n and maxseqsteps bound the replicates", function()
    assert.equal(100, check(exact(), { n = 100, maxseqsteps = 1 }).replicates)
    assert.equal(1, check(exact(), { n = 1, maxseqsteps = 1, thinning = 9 }).replicates)
  end)
end)

describe("the default statistics", function()
  it("name a component of a nested state", function()
    local function draw() return { top = normal(0, 1), inner = { B = { normal(0, 1, 2), normal(0, 1, 2) } } } end
    local result = check(redrawing(draw, function(state)
      state.inner.B[2][1] = state.inner.B[2][1] + 0.5
      return state
    end))
    assert.equal("inner.B[2,1]", result.statistic)
  end)

  it("use the model's names", function()
    local model = redrawing(function() return normal(0, 1, 2) end, function(x) return { x[1], 2 * x[2] } end)
    assert.equal("mass", check(with(model, { names = { "flux", "mass" } })).statistic)
  end)

  it("follow a state whose length varies", function()
    local function draw() return normal(0, 1, mc.poisson.draw(2)) end
    assert.equal("pass", check(redrawing(draw)).verdict)
    assert.equal("fail", check(redrawing(draw, function(x) return #x > 4 and {} or x end)).verdict)
    assert.equal("theta[3]", check(redrawing(draw, function(x)
      x[3] = x[3] and x[3] + 2
      return x
    end)).statistic)
  end)

  it("notice a state of another shape", function()
    local result = check(redrawing(function() return normal(0, 1) end, function(x) return { x } end))
    assert.matches("theta is absent from 100%% of states", result.headline)
  end)

  it("follow strings", function()
    local function draw() return ({ "red", "green", "blue" })[math.random(3)] end
    assert.equal("pass", check(redrawing(draw)).verdict)
    local result = check(redrawing(draw, function(colour) return colour == "red" and draw() or colour end))
    assert.matches("wrong proportions", result.headline)
  end)

  it("catch a dependence that leaves every marginal right", function()
    local function draw() return normal(0, 1, 12) end
    local result = check(redrawing(draw, function(x)
      x[9] = 0.6 * x[2] + 0.8 * x[9]
      return x
    end))
    assert.matches("theta[2] * theta[9] is too high", result.headline, 1, true)
    assert.matches("too positively dependent", result.headline)
  end)

  it("catch a wrong shape with the right mean and variance", function()
    local model = redrawing(function() return normal(0, 1) end, function() return mc.laplace.draw(0, 0.5 ^ 0.5) end)
    assert.equal("fail", check(model).verdict)
  end)

  it("stay few for a large state, and still see one wrong component", function()
    local result = check(redrawing(function() return normal(0, 1, 1000) end, function(x)
      x[617] = x[617] + 3
      return x
    end))
    local first, last = result.statistic:match("^theta%[(%d+)%] %+ ... %+ theta%[(%d+)%]$")
    assert.is_true(tonumber(first) <= 617 and tonumber(last) >= 617 and last - first < 5)
  end)

  it("follow a cyclic state", function()
    assert.equal("pass", check(redrawing(function()
      local node = { x = normal(0, 1) }
      node.self = node
      return node
    end)).verdict)
  end)
end)

describe("a failure", function()
  local function number_in(result, pattern)
    return tonumber(result.headline:match(pattern))
  end

  it("comes within 200 replicates for a gross bug", function()
    for seed = 1, 10 do
      assert.is_true(check(exact(2), { seed = seed }).replicates <= 200)
      assert.is_true(check(exact(0.5), { seed = seed }).replicates <= 200)
      assert.is_true(check(exact(1, 1), { seed = seed }).replicates <= 200)
    end
  end)

  it("says in which direction and by how much", function()
    local function draw() return normal(5, 3) end
    local function spoilt(width, shift)
      return check(redrawing(draw, function(x) return 5 + width * (x - 5) + 3 * shift end), { level = 1e-30 })
    end
    assert.near(1.3, number_in(spoilt(1.3, 0), "too wide, by a factor of (.*)"), 0.1)
    assert.near(0.7, number_in(spoilt(0.7, 0), "too narrow, by a factor of (.*)"), 0.07)
    assert.near(0.4, number_in(spoilt(1, -0.4), "shifted down by (.*) sd"), 0.1)
  end)

  it("has a picture, likely causes and the seed that replays it", function()
    local result = mc.check_mcmc(exact(1, 1), { thinning = 1 })
    local picture = result.picture
    assert.near(1, mc.sum(picture.expected), 1e-9)
    assert.near(1, mc.sum(picture.observed), 1e-9)
    assert.is_true(picture.observed[#picture.labels] > picture.expected[#picture.labels])
    assert.matches("#|#.*Likely causes:.*Hastings.*replay with seed = " .. result.seed, tostring(result))
    assert.same(result, check(exact(1, 1), { seed = result.seed }))
  end)

  it("points at long calls when only they go wrong", function()
    local right, wrong = exact().stepMCMC, exact(1.5).stepMCMC
    local model = with(exact(), { stepMCMC = function(t, y, steps) return (steps < 20 and right or wrong)(t, y) end })
    assert.matches("^FAIL.*between the steps of one call", tostring(check(model, { thinning = 20 })))
  end)

  it("names the broken part of a Gibbs sampler", function()
    local function redraw(name, sd)
      return function(p)
        p[name] = normal(0, sd)
        return p
      end
    end
    local model = { genprior = function() return { a = normal(0, 1), b = normal(0, 1), c = normal(0, 1) } end }
    local result = check(model, { kernel = mc.gibbs({ redraw("a", 1), redraw("b", 1.5), redraw("c", 1) }) })
    assert.equal(2, result.part)
    local line = debug.getinfo(redraw).linedefined + 1
    assert.matches("the fault is in part 2 %(the function at .*mcmc_spec.lua:" .. line .. "%)$", result.headline)

    local bare = { genprior = function() return normal(0, 1) end }
    assert.matches("part 1 %(a C function%)", check(bare, { kernel = mc.gibbs({ math.abs }) }).headline)
  end)

  it("refuses names that are not strings", function()
    assert.error_matches(function() check(with(exact(1.5), { names = { 7 } })) end, "names must be an array of strings")
  end)

  it("never takes a bare number and its densities for an array", function()
    local model = with(exact(), {
      logprior = function(t) return -t * t / 2 end,
      loglik = function(t, y) return -(t - y) ^ 2 / 2 end,
    })
    local statistics = require "ergodic.expect.statistics"
    local watched = core.with_streams(core.streams(1, "spec"), statistics.new, "spec", model, nil, 1)
    assert.same({ "theta", "logprior", "loglik" }, table.move(watched.columns, 1, watched.plain, 1, {}))
  end)

  it("of reversibility is told from one of invariance", function()
    local function turning(chance)
      return {
        genprior = function() return math.random(3) end,
        stepMCMC = function(k, _, thinning)
          for _ = 1, thinning do
            k = math.random() < chance[k] and k % 3 + 1 or k
          end
          return k
        end,
      }
    end
    local opts = { thinning = 1, seed = 1 }
    assert.matches("^FAIL.*is not wrong", tostring(mc.check_mcmc_reversible(turning({ 0.5, 0.5, 0.5 }), opts)))
    assert.matches("^FAIL.*fails too", tostring(mc.check_mcmc_reversible(turning({ 0.5, 0.5, 0.2 }), opts)))
  end)
end)

describe("a pass", function()
  it("says how far the chain moved", function()
    local result = check(samplers.autoregressive(0.9))
    assert.equal(1, result.moved)
    assert.near(math.sqrt(2 * (1 - 0.9)), result.distance, 0.05)
  end)

  it("states a shift that is usually caught, while a quarter of it is not", function()
    local function draw() return normal(0, 1) end
    local detectable = check(redrawing(draw)).detectable
    local function caught(shift)
      local count = 0
      for seed = 1, 20 do
        count = count + (check(redrawing(draw, function(x) return x + shift end), { seed = seed }).ok and 0 or 1)
      end
      return count
    end
    assert.is_true(caught(detectable) >= 12)
    assert.is_true(caught(detectable / 4) <= 5)
  end)
end)

-- A test at its level exactly would exceed 73 alarms with chance 0.001.
describe("false alarms at level 0.05 #slow", function()
  local function rarely(chance)
    local step = exact().stepMCMC
    return with(exact(), {
      stepMCMC = function(t, y) return math.random() < chance and step(t, y) or t end,
      test = function(t) return { 1e-39 * t, math.floor(t), t > 1, 7, t > 0 and t or nil } end,
    })
  end

  samplers.each_test(function(small_check, name)
    it("are at most 73 in 1000 for " .. name, function()
      local alarms = 0
      for seed = 1, 1000 do
        local opts = { level = 0.05, seed = seed, thinning = 1, n = 60, maxseqsteps = 3 }
        alarms = alarms + (small_check(rarely(seed % 2 == 0 and 1 or 0.05), opts).verdict == "fail" and 1 or 0)
      end
      assert.is_true(alarms <= 73, alarms .. " alarms")
    end)
  end)
end)
