-- Whatever stops a run or damages its files, resuming gives the draws of an unbroken run in memory.

local checkpoints = require "ergodic.sampling.output.checkpoint"
local core = require "ergodic.core"
local disk = require "ergodic.base.disk"
local mc = require "ergodic"
local runs = require "spec.support.runs"
local shell = require "spec.support.shell"

local NUTS = runs.cases["NUTS on threads"]

local names = {}
for name in pairs(runs.cases) do
  names[#names + 1] = name
end
table.sort(names)

---Why a fit was not compiled, without the values: which chain's audit finds a fault first depends on timing.
local function reason(fit)
  return fit.why_not_compiled and (fit.why_not_compiled:gsub("gave [^%s;]+", "gave"))
end

describe("resume", function()
  local folder, prefix, again, undo

  before_each(function()
    folder, undo = shell.new_folder(), nil
    prefix = folder .. "/run"
    again = { output = prefix, resume = true }
    math.randomseed(6)
    stub(core, "sync_file", true) -- thousands of flushes would take a minute
  end)
  after_each(function()
    shell.remove_folder(folder)
    if undo then
      undo()
    end
    core.sync_file:revert()
  end)

  local function assert_resumes_to(expected, case, ...)
    local fit = runs.sample(case, again, ...)
    local loaded = mc.load(fit.paths)
    runs.assert_same_draws(expected, fit)
    runs.assert_same_draws(expected, loaded)
    assert.same({ expected.acceptance, expected.kernel, reason(expected) },
      { loaded.acceptance, loaded.kernel, reason(loaded) })
    assert.is_nil(loaded.interrupted)
  end

  local function checkpoint_steps()
    local most = -1
    for slot = 1, 2 do
      local record = checkpoints.read("spec", checkpoints.path(prefix .. "_1", slot))
      most = math.max(most, record and record.steps or -1)
    end
    return most
  end

  local function child(name, draws)
    return runs.command(("runs.hurry(); runs.sample(runs.cases[%q], { output = %q, resume = true, draws = %d })")
      :format(name, prefix, draws))
  end

  for _, name in ipairs(names) do
    it("goes on from checkpoints all through a run of " .. name, function()
      local case, stops = runs.cases[name], 0
      local expected = runs.sample(case)
      undo = runs.hurry()
      repeat
        local finished, why = pcall(runs.sample, case, again, { progress = runs.stop_after(2 + stops) })
        assert(finished or why:find("on purpose"), why)
        stops = stops + 1
      until finished
      assert.is_true(stops > 3)
      assert_resumes_to(expected, case)
    end)
  end

  it("has a case that does restart after writing draws", function()
    local had_draws
    local fit = runs.sample(runs.cases["a restart on the closure"], again, { progress = function()
      had_draws = had_draws or shell.read(prefix .. "_1.csv"):find("energy__.*\n%-") ~= nil
    end })
    assert.is_true(had_draws)
    assert.matches("where its recording gave", fit.why_not_compiled)
  end)

  local function kill_at_random(name, rounds)
    local long = { draws = 4000 }
    local expected, kills, command = runs.sample(runs.cases[name], long), 0, child(name, long.draws)
    shell.run("rm -f " .. prefix .. "_*")
    local began = core.wall_seconds()
    assert.equal("", (shell.run(command)))
    local span = core.wall_seconds() - began
    for _ = 1, rounds do
      shell.run("rm " .. prefix .. "_*")
      for _ = 1, 3 do
        local delay = span * (0.1 + 0.5 * math.random())
        local text, code = shell.run(("timeout --foreground -s KILL %.4f %s"):format(delay, command))
        assert(code == 0 or code == 137 or code == 124, text)
        kills = kills + (code == 0 and 0 or 1)
      end
      assert_resumes_to(expected, runs.cases[name], long)
    end
    assert.is_true(kills > 0)
  end

  it("survives kill -9 at random moments", function()
    kill_at_random("NUTS on threads", 6)
    kill_at_random("slice sampling in forked workers", 2)
  end)

  it("survives kill -9 at random moments with every kernel #slow", function()
    for _, name in ipairs(names) do
      kill_at_random(name, 3)
    end
  end)

  it("survives a host's hook or Ctrl-C at any instruction", function()
    local case, few = runs.cases.stepMCMC, { draws = 30 }
    local expected, stops = runs.sample(case, few), 0
    undo = runs.hurry()
    repeat
      shell.run("rm -f " .. prefix .. "_*")
      stops = stops + 1
      local finished, why = pcall(function()
        debug.sethook(function()
          debug.sethook()
          error("hooked")
        end, "", stops * 997)
        runs.sample(case, again, few)
        debug.sethook()
      end)
      assert(finished or why:find("hooked"), why)
      local kept = mc.interrupted()
      for i, x in ipairs(kept and kept:draws("x", 1) or {}) do
        assert.equal(expected:state(i).x, x)
      end
      assert_resumes_to(expected, case, few)
    until finished
    assert.is_true(stops > 20)
  end)

  it("survives a limit on the size of files, and names it", function()
    local expected = runs.sample(NUTS)
    for _, blocks in ipairs({ 1, 30, 150 }) do
      local text = shell.run(("trap '' XFSZ; ulimit -f %d; %s"):format(blocks, child("NUTS on threads", 1000)))
      assert.matches("cannot write .*run_%d.*: File too large", text)
    end
    assert_resumes_to(expected, NUTS)
  end)

  it("survives a disk that fills in the middle of any write, of a run or of its extension", function()
    local to_change, writes_left = disk.to_change, 0
    undo = function() disk.to_change = to_change end
    function disk.to_change(...)
      local file = to_change(...)
      local write, write_rows = file.write, file.write_rows
      function file.write(self, position, text)
        writes_left = writes_left - 1
        write(self, position, writes_left == 0 and text:sub(1, #text // 2) or writes_left < 0 and "" or text)
        return writes_left > 0 or error("no space")
      end
      function file.write_rows(self, position, ...)
        local sum, bytes = write_rows(self, position, ...)
        writes_left = writes_left - 1
        if writes_left <= 0 then
          self:truncate(position + bytes // 2)
          error("no space")
        end
        return sum, bytes
      end
      return file
    end
    local few = { draws = 20, chains = 1 }
    local expected, writes = runs.sample(NUTS, { draws = 30, chains = 1 }), 0
    repeat
      shell.run("rm -f " .. prefix .. "_*")
      writes = writes + 1
      writes_left = writes
      local finished, why = pcall(function() runs.sample(NUTS, again, few):extend(10) end)
      assert(finished or why:find("no space"), why)
      writes_left = math.huge
      assert_resumes_to(expected, NUTS, few, { draws = 30 })
    until finished
    assert.is_true(writes > 15)
  end)

  it("makes the rows durable before the checkpoint that counts them", function()
    local to_change, unsynced, checked = disk.to_change, {}, 0
    local hurried = runs.hurry()
    undo = function()
      disk.to_change = to_change
      hurried()
    end
    function disk.to_change(call, path)
      local file = to_change(call, path)
      local write, write_rows, sync = file.write, file.write_rows, file.sync
      function file.write(self, position, text)
        assert(not (path:find("checkpoint") and unsynced[path:gsub("checkpoint.$", "csv")]), "rows are not durable")
        unsynced[path], checked = unsynced[path] or path:find("checkpoint"), checked + 1
        write(self, position, text)
      end
      function file.write_rows(...)
        unsynced[path] = true
        return write_rows(...)
      end
      function file.sync(self)
        unsynced[path] = nil
        sync(self)
      end
      return file
    end
    runs.sample(NUTS, again)
    assert.is_true(checked > 20)
    assert.same({}, unsynced)
  end)

  it("survives files that are cut, changed or removed", function()
    local few = { draws = 150 }
    local expected = runs.sample(NUTS, few)
    runs.sample(NUTS, again, { draws = 100 }):extend(50)
    local whole, paths = runs.files(prefix), {}
    for path in pairs(whole) do
      paths[#paths + 1] = path
    end
    table.sort(paths)
    local damages = {
      function(text) return text:sub(1, math.random(0, #text)) end,
      function(text) return text:sub(1, math.random(0, 700)) end,
      function(text)
        local at = math.random(50, #text)
        return text:sub(1, at - 1) .. string.char(text:byte(at) ~ 1) .. text:sub(at + 1)
      end,
      function() return nil end,
      function(text) return text end,
    }
    for _ = 1, 30 do
      for _, path in ipairs(paths) do
        local text = damages[math.random(#damages)](whole[path])
        os.remove(path)
        if text then
          shell.write(path, text)
        end
      end
      assert_resumes_to(expected, NUTS, few)
    end
  end)

  it("falls back on the earlier checkpoint rather than the start", function()
    local case, steps = runs.cases.stepMCMC, nil
    runs.sample(case, again, { draws = 900 }):extend(100)
    shell.write(prefix .. "_1.csv", shell.read(prefix .. "_1.csv"):sub(1, -400))
    assert_resumes_to(runs.sample(case), case, { progress = function(_, total) steps = total end })
    assert.equal(100 * 3, steps)
  end)

  it("finds the seed in the draws when no checkpoint is left, but keeps them from another model", function()
    local opts = { data = runs.y, chains = 1, draws = 50, output = prefix, resume = true }
    local expected = mc.sample(runs.model, opts)
    shell.run("rm " .. prefix .. "_1.checkpoint*")
    opts.data = { 4, 5 }
    assert.error_matches(function() mc.sample(runs.model, opts) end, "holds other draws")
    opts.data = runs.y
    runs.assert_same_draws(expected, mc.sample(runs.model, opts))
  end)

  local function watch_slow_run(slow_field, opts)
    local model = { genprior = runs.walk.genprior, stepMCMC = runs.walk.stepMCMC }
    model[slow_field] = function(state)
      os.execute("sleep 0.05")
      return slow_field == "derived" and { y = state.x } or state
    end
    local began, first = core.wall_seconds(), nil
    assert.error_matches(function()
      runs.sample({ model, opts }, again, { draws = 100000, progress = function()
        first = first or checkpoint_steps()
        assert(checkpoint_steps() == first, "a new checkpoint")
      end })
    end, "a new checkpoint")
    assert.is_true(core.wall_seconds() - began < 5)
  end

  it("checkpoints within five seconds in the warm-up of a slow closure #slow", function()
    watch_slow_run("stepMCMC", { warmup = 100000, workers = 2 })
  end)

  it("checkpoints within five seconds with slow derived values #slow", function()
    watch_slow_run("derived", { warmup = 0 })
  end)
end)
