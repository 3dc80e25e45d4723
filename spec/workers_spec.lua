local mc = require "ergodic"
local samplers = require "spec.support.samplers"
local workers = require "ergodic.base.workers"

local function read_file(path)
  local file <close> = assert(io.open(path))
  return file:read("a")
end

local function own_process()
  return read_file("/proc/self/stat"):match("^%d+")
end

local function children()
  return read_file(("/proc/self/task/%s/children"):format(own_process()))
end

local function run(work, take)
  return pcall(workers.run, { workers = 3, jobs = math.maxinteger, work = work, take = take or function() end })
end

describe("workers", function()
  local before
  before_each(function() before = children() end)
  after_each(function() assert.equal(before, children()) end)

  samplers.each_test(function(check, name)
    it("do not change the report of " .. name, function()
      local rare_nan = samplers.with(samplers.exact(), {
        stepMCMC = function(t) return math.random() < 0.003 and 0 / 0 or t end,
      })
      for _, model in ipairs({ samplers.exact(), samplers.exact(1.5), rare_nan }) do
        assert.same(check(model, { n = 200 }), check(model, { n = 200, workers = 3 }))
      end
    end)
  end)

  it("are other processes, whose long results arrive whole and in order", function()
    local processes = {}
    assert.is_true(run(function(job) return own_process() .. " " .. tostring(job):rep(500000) end, function(job, text)
      local process, rest = text:match("^(%d+) (.*)")
      processes[job] = process
      assert.is_true(rest == tostring(job):rep(500000))
      return job == 4
    end))
    assert.equal(processes[1], processes[4])
    assert.is_true(processes[1] ~= processes[2] and processes[1] ~= own_process())
  end)

  it("report the first error in order", function()
    local _, message = run(function(job) return job < 5 and "" or error("job " .. job) end)
    assert.matches("workers_spec.lua:%d+: job 5$", message)
  end)

  it("report an exit", function()
    local _, message = run(function(job) return job == 2 and os.exit(7) or "" end)
    assert.matches("worker 2 of 3 died before it finished: it exited with status 7", message)
  end)

  it("report a death by signal", function()
    local _, message = run(function(job) return job == 3 and os.execute("kill -9 " .. own_process()) and "" or "" end)
    assert.matches("worker 3 of 3 died before it finished: it was killed by signal 9", message)
  end)

  it("end when a hook stops the caller, as Ctrl-C does", function()
    local caller, ticks = own_process(), 0
    debug.sethook(function()
      ticks = ticks + 1
      assert(ticks ~= 10 or own_process() ~= caller, "stopped")
    end, "", 100)
    local _, message = run(function() repeat until false end)
    debug.sethook()
    assert.matches("stopped", message)
  end)

  it("do not repeat the host's buffered output", function()
    local path = os.tmpname()
    local file = assert(io.open(path, "w"))
    file:write("once")
    mc.expect_mcmc(samplers.exact(), { thinning = 1, seed = 1, workers = 2 })
    file:close()
    assert.equal("once", read_file(path))
    os.remove(path)
  end)
end)
