local core = require "ergodic.core"
local mc = require "ergodic"
local runs = require "spec.support.runs"
local shell = require "spec.support.shell"

local NUTS, WALK = runs.cases["NUTS on threads"], runs.cases.stepMCMC

local function changed(model, fields)
  for name, value in pairs(model) do
    fields[name] = fields[name] or value
  end
  return fields
end

describe("mc.sample's output", function()
  local folder, prefix, out, again

  before_each(function()
    folder = shell.new_folder()
    prefix = folder .. "/run"
    out, again = { output = prefix }, { output = prefix, resume = true }
  end)
  after_each(function() shell.remove_folder(folder) end)

  local function assert_refused(cause, case, ...)
    local before, more = runs.files(prefix), { ... }
    assert.error_matches(function() runs.sample(case, table.unpack(more)) end, cause, 1, true)
    assert.same(before, runs.files(prefix))
  end

  it("gives the fit of a run in memory, and files that load as that fit", function()
    local expected, fit = runs.sample(NUTS, { thin = 2 }), runs.sample(NUTS, out, { thin = 2 })
    assert.same({ prefix .. "_1.csv", prefix .. "_2.csv" }, fit.paths)
    for _, other in ipairs({ fit, mc.load(fit.paths) }) do
      runs.assert_same_draws(expected, other)
      assert.same(expected:state(7), other:state(7))
      for _, field in ipairs({ "kernel", "seed", "thin", "warmup", "acceptance", "divergences", "interrupted" }) do
        assert.equal(expected[field], other[field], field)
      end
      assert.equal(expected.chains[2].step_size, other.chains[2].step_size)
    end
  end)

  it("writes files that CmdStan's stansummary reads", function()
    if not os.getenv("CMDSTAN") then
      return pending("set CMDSTAN to CmdStan's folder")
    end
    local program = shell.quote(os.getenv("CMDSTAN") .. "/bin/stansummary")
    for i, case in ipairs({ NUTS, runs.cases["Metropolis, thinned"] }) do
      local fit = runs.sample(case, { output = prefix .. i }):extend(100)
      local text, code = shell.run(("%s --sig_figs=8 %s"):format(program, table.concat(fit.paths, " ")))
      assert.equal(0, code, text)
      assert.near(fit:summary().mu.mean, tonumber(text:match("\nmu +(%S+)")), 1e-6)
    end
  end)

  it("leaves files that mc.load and mc.interrupted read when it is stopped", function()
    local expected = runs.sample(WALK)
    assert.error_matches(function() runs.sample(WALK, out, { progress = runs.stop_after(3) }) end, "on purpose")
    local kept = mc.interrupted()
    assert(io.open(prefix .. "_1.csv", "ab")):write("nan,nan,7,0.1"):close()
    for _, fit in ipairs({ kept, mc.load(kept.paths) }) do
      local x = fit:draws("x")
      assert.is_true(fit.interrupted and #x > 1 and #x < 1000)
      assert.same(table.move(expected:draws("x", 1), 1, #x, 1, {}), x)
    end
    runs.assert_same_draws(expected, kept:extend(1000 - kept:size()))
    assert.is_false(kept.interrupted)
  end)

  it("keeps the draws made just before a closure's error", function()
    local model = changed(runs.walk, { stepMCMC = function(state, y)
      assert(state.moves < 30, "broken")
      return runs.walk.stepMCMC(state, y)
    end })
    assert.error_matches(function() runs.sample({ model, { warmup = 0 } }, out) end, "broken")
    assert.equal(30, mc.interrupted():size())
  end)

  it("takes the stored seed and options for those that are left out", function()
    local opts = { data = runs.y, kernel = mc.metropolis{ scale = 0.4 }, thin = 3, warmup = 70, compile = false,
      draws = 200, output = prefix, progress = runs.stop_after(4) }
    assert.error_matches(function() mc.sample(runs.model, opts) end, "on purpose")
    local seed = mc.interrupted().seed
    local fit = mc.sample(runs.model, { data = runs.y, output = prefix, resume = true })
    opts.seed, opts.output, opts.progress = seed, nil, nil
    runs.assert_same_draws(mc.sample(runs.model, opts), fit)
  end)

  it("resumes a finished run without a step or a write", function()
    local steps = 0
    local case = { changed(runs.walk, { stepMCMC = function(...)
      steps = steps + 1
      return runs.walk.stepMCMC(...)
    end }), {} }
    local fit = runs.sample(case, again)
    local files = runs.files(prefix)
    steps = 0
    runs.assert_same_draws(fit, runs.sample(case, again))
    assert.equal(4, steps) -- the trial that tells it is the same stepMCMC
    assert.same(files, runs.files(prefix))
  end)

  it("extends a run and its files, and replays a script that did so", function()
    local short, long = runs.sample(NUTS, { draws = 300 }), runs.sample(NUTS, { draws = 500 })
    for _ = 1, 2 do
      local fit = runs.sample(NUTS, again, { draws = 300 })
      runs.assert_same_draws(short, fit)
      runs.assert_same_draws(long, fit:extend(150):extend(50))
      runs.assert_same_draws(long, mc.load(fit.paths))
      assert.equal(long.acceptance, fit.acceptance)
    end
    runs.assert_same_draws(runs.sample(NUTS), runs.sample(NUTS, again))
  end)

  it("refuses to resume with anything else, and changes no file", function()
    runs.sample(NUTS, out, { draws = 50 })
    local others = {
      ["seed = 11, not 12"] = { seed = 12 }, ["thin = 1, not 2"] = { thin = 2 }, ["not 33"] = { warmup = 33 },
      ["chains = 2, not 3"] = { chains = 3 }, ["chain_id = 1, not 2"] = { chain_id = 2 },
      ["another kernel"] = { kernel = mc.slice() }, ["other options"] = { kernel = mc.nuts{ max_depth = 4 } },
      ["compile = true"] = { compile = false }, ["fixed"] = { fixed = { mu = 1 } },
      ["no init"] = { init = { mu = 0, sigma = 1 } }, ["log density"] = { data = { 1.2, 0.3, 2.2, 1.7, 0.91 } },
    }
    for cause, opts in pairs(others) do
      assert_refused(cause, NUTS, again, opts)
    end
    local models = {
      ['"coin" where the model now has "die"'] = { derived = function() return { die = 1, replica = 1 } end },
      ["other derived values"] = { derived = function() return { coin = 1, replica = 1 } end },
      ["constraints"] = { params = { mu = mc.positive(), sigma = mc.positive() } },
      ["log density"] = { logprior = function(p) return -p.sigma - p.mu ^ 2 end },
    }
    for cause, fields in pairs(models) do
      assert_refused(cause, { changed(runs.model, fields), {} }, again)
    end
  end)

  it("sees a density that has changed only where the chains have gone", function()
    local function case(slope)
      return { function(x) return -(x - 50) ^ 2 + slope * math.max(x, 25) - slope * 25 end, { init = 0 } }
    end
    runs.sample(case(0.1), out, { draws = 50 })
    assert_refused("another log density at its last draw", case(0.2), again)
  end)

  it("sees other data, steps or starts where there is no density", function()
    runs.sample(WALK, out, { draws = 50, init = { x = 0, moves = 0 } })
    again.init = { x = 0, moves = 0 }
    assert_refused("other data", WALK, again, { data = { 1.2, 0 } })
    assert_refused("another init", WALK, again, { init = { x = 1, moves = 0 } })
    local model = changed(runs.walk, { stepMCMC = function(state) return { x = 1, moves = state.moves + 1 } end })
    assert_refused("other steps from stepMCMC", { model, WALK[2] }, again)
  end)

  it("carries on with another type of processor, and says so from then on", function()
    assert.is_nil(runs.sample(NUTS, out, { draws = 300 }).note)
    local processor = stub(core, "processor", "abacus")
    finally(function() processor:revert() end)
    assert.is_nil(runs.sample(NUTS, again, { draws = 300 }).note)
    assert.matches("abacus.*bits may differ", runs.sample(NUTS, again, { draws = 600 }).note)
    processor:revert()
    local fit = runs.sample(NUTS, again)
    runs.assert_same_draws(runs.sample(NUTS), fit)
    assert.matches("abacus", tostring(fit))
  end)

  it("never writes over an existing run or other draws", function()
    local fit = runs.sample(NUTS, out, { draws = 50 })
    assert_refused("run_1.csv already exists; pass resume = true", NUTS, out)
    local files = runs.files(prefix)
    assert.same(fit.paths, fit:save(prefix))
    assert.error_matches(function() runs.sample(NUTS):save(prefix) end, "already exists")
    assert.same(files, runs.files(prefix))

    runs.sample(NUTS, { seed = 3 }):save(prefix, { overwrite = true })
    assert_refused("run_1.csv holds other draws", NUTS, again)
    shell.run("rm " .. prefix .. "_*")
    shell.write(prefix .. "_2.csv", "a,b\n1,2\n")
    assert_refused("run_2.csv holds other draws", NUTS, again)
  end)

  it("refuses checkpoints from two runs, or from a later format", function()
    runs.sample(NUTS, out, { draws = 50 })
    runs.sample(NUTS, { output = folder .. "/other", draws = 50, seed = 5 })
    shell.run(("cp %s/other_2.checkpoint1 %s_2.checkpoint1"):format(folder, prefix))
    assert_refused("chain 2 belong to another run", NUTS, again)
    local body = string.pack("<i4", 2) .. "anything"
    shell.write(prefix .. "_2.checkpoint1", "ergodic checkpoint\n" .. string.pack("<j", core.checksum(body)) .. body)
    assert_refused("format version 2", NUTS, again)
  end)

  it("keeps a second process off its chains, but lets jobs with other chains share the prefix", function()
    local function job(id)
      return shell.run(runs.command(("runs.sample(runs.cases.stepMCMC, { output = %q, resume = true, chain_id = %d })")
        :format(prefix, id)))
    end
    local overlapping, beside
    runs.sample(WALK, out, { progress = function()
      overlapping, beside = overlapping or job(2), beside or job(3)
    end })
    assert.matches("is in use", overlapping)
    assert.equal("", beside)
    local paths = { prefix .. "_1.csv", prefix .. "_2.csv", prefix .. "_3.csv", prefix .. "_4.csv" }
    runs.assert_same_draws(runs.sample(WALK, { chains = 4 }), mc.load(paths))
  end)

  it("refuses what it cannot write before it calls the model", function()
    local case = { function() error("called") end, { init = 0 } }
    shell.write(folder .. "/file", "")
    assert_refused("No such file or directory", case, { output = folder .. "/missing/run" })
    assert_refused("Not a directory", case, { output = folder .. "/file/run" })
    for _, bad in ipairs({ "", folder .. "/", "a\0b", 7 }) do
      assert_refused("output must be a path prefix", case, { output = bad })
    end
    assert_refused("resume needs output", case, { resume = true })
  end)

  it("refuses states and options that cannot go to disk", function()
    local model = { genprior = function() return { x = 1, f = print } end, stepMCMC = function(state) return state end }
    assert_refused("chain 1's holds a function", { model, {} }, out)
    assert_refused("record = true", NUTS, out, { kernel = mc.metropolis{ record = true } })
  end)

  it("holds no more memory for a long run, and reads the draws when they are needed", function()
    local case = { runs.model.loglik, { init = { mu = 1, sigma = 1 }, kernel = mc.metropolis(), thin = 1 } }
    local function held(draws)
      local most = 0
      local fit = runs.sample(case, { output = prefix .. draws, draws = draws, progress = function()
        collectgarbage()
        most = math.max(most, collectgarbage("count"))
      end })
      collectgarbage()
      return math.max(most, collectgarbage("count")), fit
    end
    local short = held(20000)
    local long, fit = held(150000) -- 9,400 KB of draws
    assert.is_true(long < short + 2000, ("%.0f KB after %.0f"):format(long, short))
    assert.same(runs.sample(case, { draws = 150000 }):state(150000), fit:state(150000))
    shell.write(fit.paths[2], "")
    assert.error_matches(function() fit:summary() end, "has been changed or removed")
  end)
end)
