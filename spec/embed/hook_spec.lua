local probe = require("spec.support.hosts").probe

describe("a host's count hook", function()
  it("stops work that would never end, and is intact afterwards", function()
    -- The hook raises its error once, so a call that swallowed it would hang.
    probe([[
      local function forever() while true do end end
      local in_c = { target = function() return densities.normal{ 0, gradient = true, threads = true } end }
      local endless = { data = y, thin = 1e9, workers = 2 }
      for name, job in pairs({
        threads = function() mc.sample(model, endless) end,
        c_density = function() mc.sample(in_c, endless) end,
        closures = function() mc.sample(model, { data = y, thin = 1e9, compile = false }) end,
        advance = function() mc.chain(model, { data = y }):advance(1e12) end,
        test = function() mc.check_mcmc(model, { kernel = mc.slice{}, thinning = 1e6 }) end,
        own_step = function() mc.check_mcmc({ genprior = math.random, stepMCMC = forever }) end,
        calibration = function() mc.check_calibrated(model, { fit = forever }) end,
      }) do
        local problem = probe.hooked(job, 1000, 500)
        assert(tostring(problem):find("stopped by the host"), name .. ": " .. tostring(problem))
      end
      assert(mc.sample(model, { data = y, seed = 1 }):summary().mu.rhat < 1.05)
    ]])
  end)

  it("is called throughout a long step, a search, a recording, a summary and a big draw", function()
    probe([[
      local means, wide = {}, { gradient = true }
      for i = 1, 1000 do means[i] = i end
      for i = 1, 20 do wide[i] = i end
      local chain = mc.chain(densities.normal(means), { init = means, warmup = 0, seed = 1 })
      local fit = mc.sample(densities.normal(wide), { draws = 5000, seed = 1 })
      for name, job in pairs({
        step = function() chain:advance(1) end,
        search = function() mc.mode(densities.normal(means), { seed = 1 }) end,
        recording = function()
          assert(mc.chain(function(x)
            local total = 0
            for i = 1, 20000 do total = total - math.log(1 + (x - i) ^ 2) end
            return total
          end, { init = 0 }).compiled)
        end,
        summary = function() fit:summary() end,
        draw = function() mc.beta.draw(0.5, 0.5, 1e6) end,
      }) do
        local problem, _, longest_share = probe.hooked(job, 1000)
        assert(not problem and longest_share < 0.5, ("%s: %s %g"):format(name, problem, longest_share))
      end
    ]])
  end)

  it("abandons a step that would be long, and the chain goes on as if it had not begun", function()
    probe([[
      local means = {}
      for i = 1, 4000 do means[i] = 0 end
      local opts = { kernel = mc.slice{}, init = means, warmup = 0, seed = 1 }
      local stopped = mc.chain(densities.normal(means), opts)
      assert(probe.hooked(function() stopped:advance(1) end, 1000, 10) and stopped.steps == 0)
      assert(stopped:advance(1):state()[7] == mc.chain(densities.normal(means), opts):advance(1):state()[7])
    ]])
  end)

  it("has its error passed on, wherever that comes", function()
    probe([[
      mc.seed(1)
      local function init() return { mu = 0, Sigma = 1 } end
      for name, job in pairs({
        sample = function() mc.sample(model, { data = y, init = init, chains = 1, warmup = 5, draws = 5 }) end,
        restore = function()
          mc.restore(model, mc.chain(model, { data = y, seed = 1, compile = false }):advance(2):save(), { data = y })
        end,
      }) do
        job()
        local _, calls = probe.hooked(job, 30)
        for stop_at = 1, calls do
          local problem, reached = probe.hooked(job, 30, stop_at)
          assert(reached < stop_at or tostring(problem):find("stopped by the host"), name .. ": " .. tostring(problem))
        end
      end
    ]])
  end)
end)
