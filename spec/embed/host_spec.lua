local hosts = require "spec.support.hosts"
local shell = require "spec.support.shell"

local probe = hosts.probe

describe("the example host", function()
  it("samples and tests with no io, os or debug library, just as core.so does", function()
    local output, code = hosts.run("embed/host", "examples/embed/sandbox.lua")
    assert.equal(0, code, output)
    assert.matches("compiled.*PASS.*sandbox.lua:20: fit:save needs Lua's io library", output)
    local lines = {}
    local function capture(value) lines[#lines + 1] = tostring(value) .. "\n" end
    local function skip() end
    loadfile("examples/embed/sandbox.lua", "t", { require = require, print = capture, pcall = skip })()
    assert.equal(lines[1] .. lines[2], (output:gsub("[^\n]*\n$", "")))
  end)

  it("drives a chain a frame at a time, on its own density", function()
    local output = hosts.run("embed/host", "examples/embed/frames.lua")
    local first, second = output:match("frames: (%S+)\n.*frames: (%S+)\n")
    -- The mean radius is distance + error^2 / distance, and 120 draws give it to 0.02.
    assert.near(3 + 0.04 / 3, tonumber(first), 0.1)
    assert.near(4 + 0.04 / 4, tonumber(second), 0.1)
  end)

  it("stops a frame that takes too long", function()
    local output, code = hosts.run_source("embed/host",
      'require("ergodic").chain(require("host").ring(3, 1)):advance(1e12)', "0.1")
    assert.same({ 1, "user.lua:1: the frame took too long" }, { code, output:match("user.lua[^\n]*") })
  end)

  it("points errors at the user's line", function()
    for _, mistake in ipairs({
      "mc.sample(math.abs, { drawz = 1 })",
      "mc.sample(function(x) return x.y.z end, { init = 0 })",
      "mc.expect_mcmc({ genprior = math.random, stepMCMC = function() return 0.5 end }, { seed = 1 })",
    }) do
      local output, code = hosts.run_source("embed/host", 'local mc = require "ergodic"\n\n' .. mistake)
      assert.equal(1, code)
      assert.matches("^[^\n:]*user.lua:3: ", output)
    end
  end)
end)

describe("the static library", function()
  local BARE = "io os debug package coroutine"

  it("samples, tests and draws with five libraries, and adds no global", function()
    probe([[
      load, dofile, loadfile, collectgarbage = nil
      setmetatable(_G, { __newindex = function(_, name) error("a new global: " .. name) end })
      local fit = mc.sample(model, { data = y, seed = 1, progress = true })
      assert(fit.compiled and tostring(fit):find("Sigma"))
      assert(#fit:plot("trace", { print = false }) > 0 and fit:mode().converged)
      assert(fit:predictive_check(function(_, data) return data[1] end).p_value > 0)
      assert(mc.restore(model, mc.chain(model, { data = y }):advance(5):save(), { data = y }).steps == 5)
      mc.expect_mcmc(model, { kernel = mc.metropolis{ scale = 1 }, n = 100, seed = 1 })
      mc.expect_calibrated(model, { n = 20, seed = 1 })
      mc.expect_mc_iid_mean(mc.inversion{ pdf = math.abs, lo = -1, hi = 1 }, 0, { seed = 1 })
      local buckets = { { "low", 0, 0.6 }, { "high", 0.4, 1 } }
      mc.expect_bernoulli(function() return true end, { buckets = buckets, ok = "high" })
    ]], BARE)
  end)

  it("says which missing library a call needs", function()
    local output = probe([[
      local fit = mc.sample(model, { data = y, seed = 1, draws = 50 })
      for _, call in ipairs({
        function() fit:save("draws") end,
        function() fit:report("fit.html") end,
        function() fit:plot("trace", { file = "trace.png" }) end,
        function() mc.load({ "draws_1.csv" }) end,
        function() mc.read_csv("data.csv") end,
        function() mc.read_json("data.json") end,
      }) do
        print(select(2, pcall(call)))
      end
    ]], BARE)
    local count = 0
    for line in output:gmatch("[^\n]+") do
      assert.matches("^[^:]*user.lua:%d+: [%w_.:]+ needs ", line)
      count = count + 1
    end
    assert.equal(6, count)
    assert.matches("but utf8 is missing", (hosts.run_source("hosts/probe", "", "utf8")))
  end)

  it("exports only its entry points, as core.so does", function()
    local function exported(flag, file)
      return (shell.run(("nm %s --defined-only -j %s | grep -v '^$\\|:$' | LC_ALL=C sort"):format(flag,
        shell.quote(hosts.build .. file))))
    end
    assert.equal("ergodic_preload\nluaopen_ergodic\nluaopen_ergodic_core\n", exported("-g", "/libergodic.a"))
    assert.equal("luaopen_ergodic_core\n", exported("-D", "/ergodic/core.so"))
  end)

  for _, program in ipairs({ "probe", "probe_static_gsl" }) do
    it("leaves the GSL handler, the signals and the locale of " .. program .. " alone", function()
      local output, code = hosts.run_source("hosts/" .. program, "local mc = ...\n" .. hosts.MODEL .. [[
        -- GSL reports an error for each of these.
        mc.gamma.sf(1001001, 1e6, 1)
        mc.lgamma(0)
        assert(not pcall(mc.mvnormal, { 0, 0 }, { { 1, 2 }, { 2, 1 } }))
        mc.sample(model, { data = y, draws = 100, workers = 2 })
        mc.sample(model, { data = y, draws = 100, workers = 2, compile = false })
        assert(not pcall(mc.plot, { { curve = error, from = 0, to = 1 } }))
      ]])
      assert.same({ "", 0 }, { output, code })
    end)
  end

  it("frees everything when the state is closed in mid-use", function()
    probe([[
      local in_c = { target = function() return densities.normal{ 0, gradient = true, threads = true } end }
      -- Finalisers run in reverse order, so this one runs after those of all the densities.
      last = setmetatable({}, { __gc = function()
        local tally = densities.tally()
        if tally.made == 0 or tally.made ~= tally.released then os.exit(false) end
      end })
      paused = coroutine.wrap(function()
        local chains = { mc.chain(model, { data = y }):advance(10), mc.chain(in_c):advance(10) }
        coroutine.yield(chains)
      end)
      paused()
      assert(probe.hooked(function() mc.sample(in_c, { thin = 1e6, workers = 2 }) end, 1000, 200))
    ]])
  end)

  it("runs two Lua states on two threads at once #threads", function()
    assert.same({ "the states agree\n", 0 }, { hosts.run("hosts/two_states") })
  end)
end)
