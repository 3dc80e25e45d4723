local mc = require "ergodic"
local interrupted = require("ergodic.sample").interrupted

local y = { 1.2, 0.4, 2.9, 1.7, 0.8 }

local model = {
  params = { mu = mc.real(), sigma = mc.positive() },
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 10) + mc.gamma.logpdf(p.sigma, 2, 1) end,
  loglik = function(p, data) return mc.normal.logpdf(data, p.mu, p.sigma) end,
  derived = function(p) return { twice = 2 * p.mu, replica = mc.normal.draw(p.mu, p.sigma) + math.random() } end,
}

local function standard(x)
  return -x ^ 2 / 2
end

local function sample(changes)
  local opts = { data = y, seed = 1, draws = 50, warmup = 100 }
  for key, value in pairs(changes) do
    opts[key] = value
  end
  return mc.sample(model, opts)
end

local function all_draws(fit, chain)
  local columns = {}
  for _, name in ipairs(fit.names) do
    columns[name] = fit:draws(name, chain)
  end
  return columns
end

---Runs `job` under a count hook that raises an error on its `calls`th call.
local function stop_by_hook(job, calls, instructions)
  local thread = coroutine.create(job)
  debug.sethook(thread, function()
    calls = calls - 1
    assert(calls ~= 0, "stopped by the host")
  end, "", instructions)
  local ok, message = coroutine.resume(thread)
  assert.is_false(ok)
  assert.matches("stopped by the host", message)
end

describe("mc.sample", function()
  it("keeps parameters, derived values and the log density of each draw", function()
    local fit = sample {}
    assert.same({ "mu", "sigma", "replica", "twice" }, fit.names)
    assert.equal(200, fit:size())
    local state = fit:state(137)
    assert.equal(2 * state.mu, fit:draws("twice")[137])
    assert.near(model.logprior(state) + model.loglik(state, y), fit:draws("lp__")[137], 1e-9)
  end)

  it("thins after warm-up only", function()
    local every, third = sample { draws = 30 }:draws("mu", 2), sample { draws = 10, thin = 3 }:draws("mu", 2)
    for i = 1, 10 do
      assert.equal(every[3 * i], third[i])
    end
  end)

  it("takes its seed from the current stream, and leaves the host's streams alone", function()
    mc.seed(5)
    math.randomseed(5)
    local expected = { mc.normal.draw(0, 1), math.random() }
    mc.seed(5)
    math.randomseed(5)
    sample { compile = false }
    assert.same(expected, { mc.normal.draw(0, 1), math.random() })
    local fit = mc.sample(standard, { init = 0, draws = 5 })
    assert.same(all_draws(fit), all_draws(mc.sample(standard, { init = 0, draws = 5, seed = fit.seed })))
  end)

  for _, compile in ipairs({ true, false }) do
    it("draws the same chains however they are shared out, with compile = " .. tostring(compile), function()
      local whole = sample { compile = compile, workers = 1 }
      assert.equal(compile, whole.compiled)
      assert.are_not.same(all_draws(whole, 1), all_draws(whole, 2))
      assert.same(all_draws(whole), all_draws(sample { compile = compile }))
      assert.same(all_draws(whole), all_draws(sample { compile = compile, workers = 3 }))
      assert.same(all_draws(whole, 3), all_draws(sample { compile = compile, chains = 1, chain_id = 3 }))
    end)

    it("extends a fit to one longer run, with compile = " .. tostring(compile), function()
      local longer = sample { compile = compile, thin = 2 }
      local extended = sample { compile = compile, thin = 2, draws = 7, workers = 2 }:extend(40):extend(3)
      assert.same(all_draws(longer), all_draws(extended))
      assert.equal(longer.acceptance, extended.acceptance)
    end)
  end

  it("starts each chain where init says", function()
    local asked = {}
    local function init(id)
      asked[#asked + 1] = id
      return 10 * id
    end
    local fit = mc.sample(standard,
      { init = init, chains = 2, chain_id = 3, warmup = 0, draws = 1, kernel = mc.metropolis { scale = 1e-9 } })
    assert.same({ 3, 4 }, asked)
    assert.near(30, fit:draws("theta")[1], 1e-6)
    assert.near(40, fit:draws("theta")[2], 1e-6)
  end)

  it("is not changed by closures that keep or change their states", function()
    local kept = {}
    local function spoiling(closure)
      return function(p, data)
        local result = closure(p, data)
        assert(not kept[p], "a state was handed out twice")
        kept[p], p.mu, p.sigma = true, "spoilt", nil
        return result
      end
    end
    local spoilt = { params = model.params }
    for _, name in ipairs({ "logprior", "loglik", "derived" }) do
      spoilt[name] = spoiling(model[name])
    end
    local opts = { data = y, seed = 1, draws = 50, warmup = 100, compile = false }
    assert.same(all_draws(mc.sample(model, opts)), all_draws(mc.sample(spoilt, opts)))
  end)

  it("rejects and counts invalid parameters and NaN", function()
    for _, density in ipairs({
      function(x) return mc.normal.logpdf(0, 0, x) + math.log(x) - x end,
      function(x) return -x + 0 * math.sqrt(x) end,
    }) do
      local fit = mc.sample(density,
        { init = 1, kernel = mc.metropolis { scale = 2 }, draws = 4000, compile = false, seed = 1 })
      assert.is_true(fit.invalid > 1000)
      assert.near(1, fit:summary().theta.mean, 4.5 * fit:summary().theta.mcse_mean)
    end
  end)

  it("lets a closure sample too", function()
    local function nested(x)
      mc.sample(standard, { init = 0, chains = 1, warmup = 5, draws = 2, seed = 2 })
      return standard(x)
    end
    local opts = { init = 0, chains = 1, warmup = 0, draws = 20, seed = 1, kernel = mc.metropolis {}, compile = false }
    assert.same(all_draws(mc.sample(standard, opts)), all_draws(mc.sample(nested, opts)))
  end)

  it("takes a density written in C", function()
    local problem = require("ergodic.sampling.problem").new("spec", { params = mc.real(2), logprior = function(x)
      return mc.normal.logpdf(x, 3, 1)
    end }, { seed = 1 })
    for _, hosted in ipairs({ problem:density(), { target = function() return problem:density() end } }) do
      local fit = mc.sample(hosted, { seed = 1 })
      assert.matches("^nuts", fit.kernel)
      assert.near(3, fit:summary()["theta[2]"].mean, 0.1)
    end
  end)

  it("reports progress", function()
    local last
    sample { progress = function(done, total) last = { done, total } end }
    assert.same({ 600, 600 }, last)
  end)
end)

describe("a model's stepMCMC", function()
  it("is the default kernel, and sees its own state and unspoilt data", function()
    local data, history = { step = { 2 } }, {}
    local fit = mc.sample({
      stepMCMC = function(state, given, thinning)
        assert(math.type(state.n) == "integer" and thinning == 1)
        history[#history + 1] = state
        state.n, given.step[1] = state.n + given.step[1], 100
        return state
      end,
    }, { init = { n = 0 }, data = data, chains = 2, warmup = 1, draws = 3 })
    assert.same({ 4, 6, 8, 4, 6, 8 }, fit:draws("n"))
    assert.same({ { n = 2 }, { n = 4 } }, { history[1], history[2] })
    assert.same({ step = { 2 } }, data)
  end)

  it("sees fresh data whichever way it changed them, however late", function()
    for _, change in ipairs({
      function(data) data.y[20] = -1 end,
      function(data) data.y[21] = 1 end,
      function(data) data.y.note = true end,
      function(data) data.y[20] = nil end,
      function(data) data.name = "b" end,
      function(data) data.name = nil end,
    }) do
      local original = { y = mc.normal.draw(0, 1, 20), name = "a" }
      local function step(count, data)
        assert.same(original, data)
        return count + 1, count == 5 and change(data)
      end
      mc.chain({ stepMCMC = step }, { init = 0, data = original }):advance(8)
    end
  end)

  it("may have a state of any kind or length, if derived says what to keep", function()
    local function grow(state)
      return type(state) == "string" and state .. "x" or { 0, table.unpack(state) }
    end
    local function length(state)
      return { length = #state }
    end
    for _, init in ipairs({ "x", { 0 } }) do
      local opts = { init = init, chains = 2, warmup = 0, draws = 3, workers = 2 }
      assert.error_matches(function() mc.sample({ stepMCMC = grow }, opts) end, "give the model a `derived`")
      local fit = mc.sample({ stepMCMC = grow, derived = length }, opts):extend(1)
      assert.same({ length = { 2, 3, 4, 5 } }, all_draws(fit, 2))
    end
  end)

  it("may have a nested state, whose numbers and booleans are kept", function()
    local function step(state)
      state.on, state.groups[1].size = not state.on, state.groups[1].size + 1
      return state
    end
    local init = { on = true, label = "a", groups = { { size = 0 } } }
    local fit = mc.sample({ stepMCMC = step }, { init = init, chains = 1, warmup = 0, draws = 2 })
    assert.same({ ["groups[1].size"] = { 1, 2 }, on = { 0, 1 } }, all_draws(fit))
    assert.error_matches(function() fit:state(1) end, "has no states")
  end)

  it("may hold one array in two places, and itself", function()
    local pair = { 1, 2 }
    local init = { first = pair, second = pair, label = "a" }
    init.itself = init
    local function step(state)
      state.second = { state.second[1] + 1, 2 }
      return state
    end
    local fit = mc.sample({ stepMCMC = step }, { init = init, chains = 1, warmup = 0, draws = 2 })
    assert.same({ "first[1]", "first[2]", "second[1]", "second[2]" }, fit.names)
    assert.same({ 2, 3 }, fit:draws("second[1]"))
  end)

  it("must return a finite state", function()
    assert.error_matches(function() mc.sample({ stepMCMC = function() end }, { init = 0 }) end, "stepMCMC returned nil")
    assert.error_matches(function() mc.sample({ stepMCMC = function() return 0 / 0 end }, { init = 0 }) end,
      "stepMCMC: theta must be finite")
  end)
end)

describe("the recorded density", function()
  it("runs under NUTS, unless it jumps or cannot be recorded", function()
    assert.matches("^nuts", sample {}.kernel)
    local jumping = mc.sample(function(x) return standard(x) + mc.if_less(x, 0, 0, 1) end, { init = 1, seed = 1 })
    assert.same({ "slice", true }, { jumping.kernel, jumping.compiled })
    local opaque = mc.sample(function(x) return standard(tonumber(("%a"):format(x))) end,
      { init = 1, draws = 5, seed = 1 })
    assert.same({ "slice", false }, { opaque.kernel, opaque.compiled })
    assert.matches("sample_spec.lua:%d+", opaque.why_not_compiled)
  end)

  it("is dropped when the run reaches a branch that recording missed", function()
    local function density(x)
      local is_number = ({ [x] = true })[x + 0] -- two stand-ins are never one key
      local hidden = is_number and math.abs(x - 5000) < 10 and 1 or 0
      return standard(x - 5000) + hidden * (x - 5000)
    end
    local fit = mc.sample(density, { init = 0, seed = 1 })
    assert.is_false(fit.compiled)
    assert.near(5001, fit:summary().theta.mean, 0.1)
  end)

  it("is dropped, and the run starts again, when an audit finds that the closures have changed", function()
    local centre = 0
    local changing = {
      logprior = function(x) return standard(x - centre) end,
      derived = function()
        centre = 5
        return {}
      end,
    }
    local fit = mc.sample(changing, { init = 0, seed = 1 })
    assert.is_false(fit.compiled)
    assert.matches("sample_spec.lua:%d+: .* where its recording gave", fit.why_not_compiled)
    assert.same(all_draws(mc.sample(changing, { init = 0, seed = 1, compile = false })), all_draws(fit))
  end)

  it("is audited before a fit is extended", function()
    local centre = 0
    local fit = mc.sample(function(x) return standard(x - centre) end, { init = 0, draws = 10, seed = 1 })
    centre = 1
    assert.error_matches(function() fit:extend(10) end, "compile = false")
  end)
end)

describe("an interrupted run", function()
  for _, compile in ipairs({ true, false }) do
    it("keeps its draws and can go on exactly, with compile = " .. tostring(compile), function()
      local kernel, init = mc.metropolis { scale = 0.5 }, { mu = 1, sigma = 1 }
      stop_by_hook(function()
        sample { init = init, compile = compile, kernel = kernel, chains = 2, draws = 1e5, thin = 20 }
      end, 60, 1000)
      local fit = interrupted()
      assert.is_true(fit.interrupted)
      local draws = #fit:extend(2):draws("mu", 1)
      local whole = sample { init = init, compile = compile, kernel = kernel, chains = 2, draws = draws, thin = 20 }
      assert.same(all_draws(whole), all_draws(fit))
      assert.is_nil(interrupted())
    end)
  end
end)

describe("a host without io, os and debug", function()
  it("can sample, save and restore", function()
    local script = [[
      io, os, debug = nil, nil, nil
      local mc = require "ergodic"
      local function density(x) return -x ^ 2 / 2 end
      assert(mc.sample(density, { init = 0, progress = true }):size() == 4000)
      mc.restore(density, mc.chain(density, { init = 0 }):advance(5):save()):advance(5)
      assert(select(2, pcall(mc.sample, function() error("oops") end, { init = 0 })):find("traceback"))
    ]]
    local shell = require "spec.support.shell"
    local paths = ("package.path, package.cpath = %q, %q"):format(package.path, package.cpath)
    assert.same({ "", 0 }, { shell.run("lua5.4 -e " .. shell.quote(paths .. script)) })
  end)
end)

describe("misuse of mc.sample", function()
  local cyclic = {}
  cyclic[1] = cyclic

  for message, arguments in pairs({
    ['unknown option "chians"; did you mean "chains"'] = { standard, { init = 0, chians = 2 } },
    ['unknown model field "logLik"; did you mean "loglik"'] = { { logLik = standard }, { init = 0 } },
    ['"likelihood"; the densities are logprior and loglik'] = { { logprior = standard, likelihood = standard } },
    ["it needs logprior or loglik"] = { { params = mc.real() } },
    ["give the model params or genprior, or pass init"] = { standard },
    ["draws must be a whole number"] = { standard, { init = 0, draws = 1e13 } },
    ["too many draws"] = { standard, { init = 0, draws = 1e9 } },
    ["built-in kernels need a state that is a number"] = { standard, { init = cyclic } },
    ["logprior must return a number, got nil"] = { function() end, { init = 0 } },
    ["the log density is -inf at init"] = { function() return -math.huge end, { init = 0 } },
    ["wherever a start was sought"] = { { params = mc.real(), logprior = function() return -math.huge end } },
    ["the data hold a NaN"] = {
      { params = mc.real(), loglik = function(x, d) return mc.normal.logpdf(d, x, 1) end }, { data = { 1, 0 / 0 } },
    },
    ["init: theta must be positive"] = { { params = mc.positive(), logprior = standard }, { init = 0 } },
    ['two values are named "theta"'] = {
      { logprior = standard, derived = function(x) return { theta = x } end }, { init = 0 },
    },
    ["kernel must be a kernel"] = { standard, { init = 0, kernel = mc.nuts } },
  }) do
    it("says, at the user's line: " .. message, function()
      local ok, problem = pcall(function()
        local fit = mc.sample(arguments[1], arguments[2])
        return fit
      end)
      assert.is_false(ok)
      assert.matches("^[^\n]*sample_spec.lua:%d+: ", problem)
      assert.matches(message, problem, 1, true)
    end)
  end

  it("passes on a closure's error, with a traceback, from any of its first calls", function()
    for failing_call = 1, 40 do
      local calls = 0
      local function fragile(x)
        calls = calls + 1
        return calls ~= failing_call and standard(x) or error("broken")
      end
      local ok, problem = pcall(mc.sample, fragile, { init = 0, compile = false, seed = 1 })
      assert.is_false(ok)
      assert.matches("sample_spec.lua:%d+: broken\nstack traceback:\n\t[^\n]*sample_spec.lua", problem)
    end
    assert.has_error(function() mc.normal.logpdf(0, 0, -1) end)
    assert.equal(200, sample {}:size())
  end)

  it("passes on an error value as it is", function()
    local value = {}
    assert.equal(value, select(2, pcall(mc.sample, function() error(value) end, { init = 0 })))
  end)
end)
