local mc = require "ergodic"
local core = require "ergodic.core"
local plain = require "ergodic.base.plain"

local y = { 1.2, 0.4, 2.9, 1.7, 0.8 }

local model = {
  params = { mu = mc.real(), sigma = mc.positive(), w = mc.simplex(3) },
  genprior = function()
    return { mu = mc.normal.draw(0, 10), sigma = mc.gamma.draw(2, 1), w = mc.dirichlet.draw({ 1, 1, 1 }) }
  end,
  logprior = function(p) return mc.normal.logpdf(p.mu, 0, 10) + mc.gamma.logpdf(p.sigma, 2, 1) end,
  loglik = function(p, data) return mc.normal.logpdf(data, p.mu, p.sigma) end,
}

local function draw_w(p)
  p.w = mc.dirichlet.draw({ 1, 1, 1 })
  return p
end

local function shift_mu(p)
  p.mu = p.mu + math.random() - 0.5
  return p, 0
end

local kernels = {
  metropolis = mc.metropolis { scale = 0.5 },
  propose = mc.metropolis { propose = shift_mu },
  adaptive_metropolis = mc.adaptive_metropolis {},
  slice = mc.slice {},
  nuts = mc.nuts {},
  ["a function"] = draw_w,
  gibbs = mc.gibbs { draw_w, mc.nuts { on = "mu" }, mc.adaptive_metropolis { on = "sigma" }, scan = "random" },
}

local function standard(x)
  return -x ^ 2 / 2
end

describe("mc.chain", function()
  it("takes no steps until told, and counts warm-up", function()
    local chain = mc.chain(standard, { init = 25, warmup = 10 })
    assert.equal(25, chain:advance(0):state())
    assert.is_true(chain:advance(9).warming_up)
    assert.is_false(chain:advance().warming_up)
    assert.equal(10, chain.steps)
  end)

  it("goes through the states of mc.sample's chain, a frame at a time", function()
    local fit = mc.sample(model, { data = y, seed = 1, warmup = 50, draws = 20 })
    local chain = mc.chain(model, { data = y, seed = 1, warmup = 50, chain_id = 2 })
    local frame = coroutine.wrap(function()
      while true do
        coroutine.yield(chain:advance(7):state())
      end
    end)
    for _ = 1, 9 do
      frame()
    end
    assert.same(fit:state(40), frame())
  end)

  it("follows new data", function()
    local function density(x, centre)
      return standard(x - centre[1])
    end
    for _, compile in ipairs({ true, false }) do
      local centre = { 0 }
      local chain = mc.chain(density, { init = 0, data = centre, compile = compile, seed = 1 }):advance(1000)
      assert.is_false(chain:set_data({ 1 }).warming_up)
      assert.near(30, chain:set_data({ 30 }):advance(200):state(), 5)
      centre[1] = 60
      assert.near(60, chain:set_data(centre):advance(200):state(), 5)
      assert.error_matches(function() chain:set_data({ math.huge }) end, "with the new data")
      assert.near(60, chain:advance(200):state(), 5)
      assert.equal(compile, chain.compiled)
    end
    local data = { 1 }
    local own = mc.chain({ stepMCMC = function(_, given) return given[1] end }, { init = 0, data = data }):advance(1)
    data[1] = 2
    assert.equal(2, own:set_data(data):advance(1):state())
  end)

  it("reaches a distant posterior whenever the data change, in warm-up too", function()
    for steps = 0, 260, 4 do
      local chain = mc.chain(function(x, centre) return standard(x - centre) end, { init = 0, data = 0, seed = steps })
      assert.near(100, chain:advance(steps):set_data(100):advance(600):state(), 6, "at step " .. steps)
    end
  end)

  it("raises once the closures have changed under the recorded density", function()
    local centre = 0
    local chain = mc.chain(function(x) return standard(x - centre) end, { init = 0, seed = 1 }):advance(100)
    centre = 3
    assert.error_matches(function() chain:advance(100) end, "compile = false")
  end)

  it("undoes the step that an error cuts short", function()
    for name, kernel in pairs(kernels) do
      local countdown = math.huge
      local fragile = setmetatable({
        loglik = function(p, data)
          countdown = countdown - 1
          return countdown ~= 0 and model.loglik(p, data) or error("broken")
        end,
      }, { __index = model })
      local opts = { data = y, seed = 1, kernel = kernel, compile = false, warmup = 20 }
      local chain, unbroken = mc.chain(fragile, opts):advance(20), mc.chain(model, opts):advance(20)
      for calls = 1, name == "a function" and 0 or 6 do
        countdown = calls
        assert.error_matches(function() chain:advance(100) end, "broken")
        local state, expected = chain:state(), unbroken:advance(chain.steps - unbroken.steps):state()
        assert.near(expected.mu, state.mu, 1e-9, name)
        assert.near(expected.w[1], state.w[1], 1e-9, name)
      end
    end
  end)

  it("refuses a closure that yields or re-enters it, and goes on", function()
    local chain, trick
    chain = mc.chain(function(x) return trick and trick() or standard(x) end, { init = 0, compile = false })
    trick = coroutine.yield
    assert.matches("may not yield", select(2, coroutine.resume(coroutine.create(chain.advance), chain, 1)))
    trick = function() chain:advance(1) end
    assert.error_matches(function() chain:advance(1) end, "in the middle of a step")
    trick = nil
    assert.equal(5, chain:advance(5).steps)
  end)

  it("can be stopped by a count hook at any instruction", function()
    local opts = { init = 0, seed = 1, kernel = mc.metropolis {} }
    local chain = mc.chain(standard, opts)
    for instructions = 1, 400, 7 do
      local thread = coroutine.create(chain.advance)
      debug.sethook(thread, function() error("stopped") end, "", instructions)
      assert.is_false((coroutine.resume(thread, chain, 1e12)))
    end
    assert.equal(mc.chain(standard, opts):advance(chain.steps + 1):state(), chain:advance(1):state())
  end)
end)

describe("mc.restore", function()
  for name, kernel in pairs(kernels) do
    it("goes on exactly with " .. name .. ", from any step", function()
      for _, compile in ipairs({ true, false }) do
        local opts = { data = y, seed = 1, kernel = kernel, warmup = 120, compile = compile }
        local unbroken, chain = mc.chain(model, opts):advance(150), mc.chain(model, opts)
        for _, steps in ipairs({ 0, 1, 2, 17, 40, 45, 14, 1, 1, 29 }) do
          chain = mc.restore(model, chain:advance(steps):save(), { data = y, kernel = kernel })
        end
        assert.same(unbroken:state(), chain:state())
        assert.is_true(unbroken:save() == chain:save())
      end
    end)
  end

  it("remembers a built-in kernel and the other options", function()
    local kernel = mc.gibbs { mc.metropolis { scale = 2, on = "mu" }, mc.slice {}, scan = "random" }
    local chain = mc.chain(model, { data = y, kernel = kernel, warmup = 30, chain_id = 3, compile = false }):advance(10)
    local restored = mc.restore(model, chain:save(), { data = y })
    assert.same(chain:advance(40):state(), restored:advance(40):state())
    assert.is_nil(restored.note)
  end)

  it("brings back any plain state of a stepMCMC", function()
    local own = { stepMCMC = function(state)
      state.log[#state.log + 1] = { mc.normal.draw(0, 1), math.random(10), "\0", false }
      return state
    end }
    local init = { log = {} }
    init.itself = init
    local chain = mc.chain(own, { init = init }):advance(3)
    local restored = mc.restore(own, chain:save()):advance(3):state()
    assert.same(chain:advance(3):state().log, restored.log)
    assert.equal(restored, restored.itself)
    assert.error_matches(function() mc.chain(own, { init = { print } }):save() end, "holds a function")
  end)

  local text = mc.chain(model, { data = y, seed = 1, kernel = kernels.metropolis, compile = false }):advance(10):save()

  it("refuses another model, data or options", function()
    local function refuses(message, changes, opts)
      opts.data = opts.data or y
      assert.error_matches(function() mc.restore(setmetatable(changes, { __index = model }), text, opts) end, message)
    end
    refuses("another log density", {}, { data = { 1.2, 0.4, 2.9, 1.7, 0.8001 } })
    refuses("another log density", { logprior = function() return 0 end }, {})
    refuses("names or constraints", { names = { "a", "b", "c", "d", "e" } }, {})
    refuses("names or constraints", { params = { mu = mc.real(), sigma = mc.real(), w = mc.simplex(3) } }, {})
    refuses("missing from params", { params = { mu = mc.real(), sigma = mc.positive() } }, {})
    refuses("another kernel", {}, { kernel = mc.metropolis { scale = 0.6 } })
    refuses("seed = 1, not 2", {}, { seed = 2 })
    refuses("warmup = 1000, not 5", {}, { warmup = 5 })
  end)

  it("refuses a string with any byte changed or cut off", function()
    for i = 1, #text, 3 do
      local changed = text:sub(1, i - 1) .. string.char(text:byte(i) ~ 1 << i % 8) .. text:sub(i + 1)
      for _, damaged in ipairs({ changed, text:sub(1, i - 1) }) do
        local ok, message = pcall(mc.restore, model, damaged, { data = y })
        assert(not ok and (message:find("damaged") or message:find("not a saved") or message:find("version")), message)
      end
    end
  end)

  it("notes another type of processor", function()
    local header = #"ergodic chain\n" + 4
    local record = plain.decode(text:sub(header + 9))
    record.processor = "an abacus"
    local body = plain.encode(record)
    local moved = text:sub(1, header) .. string.pack("<j", core.checksum(body)) .. body
    assert.matches("saved on an abacus", mc.restore(model, moved, { data = y }).note)
  end)
end)
