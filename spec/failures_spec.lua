-- Jobs that fail part way, for want of memory or in a closure, must raise and leave the module as good as new.
local jobs = require "spec.support.jobs"
local shell = require "spec.support.shell"

local build = os.getenv("ERGODIC_BUILD") or "build"

local folder
setup(function() folder = shell.new_folder() end)
teardown(function() shell.remove_folder(folder) end)

describe("running out of memory", function()
  local function fail_allocations(count)
    local command = "LUA_PATH='lua/?.lua;lua/?/init.lua;;' LUA_CPATH='%s/?.so;;' "
      .. "%s/hosts/failing_allocator spec/hosts/failing_allocator.lua %s %d"
    assert.same({ "done\n", 0 }, { shell.run(command:format(build, build, shell.quote(folder), count)) })
  end

  it("is an error that leaks nothing, at 12 places in each job", function() fail_allocations(12) end)
  it("is an error that leaks nothing, at 150 places in each job #slow", function() fail_allocations(150) end)
end)

describe("an error in a closure", function()
  local function try(job, calls)
    local counts = {}
    local expected = job.run(folder, function(name, closure)
      return function(...)
        counts[name] = (counts[name] or 0) + 1
        return closure(...)
      end
    end)
    for culprit, count in pairs(counts) do
      for failing = 1, math.min(count, calls) do
        local made, while_recorded = 0, false
        local ok, message = pcall(job.run, folder, function(name, closure)
          return function(...)
            made = made + (name == culprit and 1 or 0)
            if name == culprit and made == failing then
              while_recorded = debug.gethook() ~= nil
              error("a planted error")
            end
            return closure(...)
          end
        end)
        local place = ("%s, call %d of %s: "):format(job.name, failing, culprit)
        -- A closure that fails only on stand-ins is not broken: it runs unrecorded instead.
        if not (ok and while_recorded) then
          assert.matches("a planted error", place .. (ok and "no error" or message))
        end
      end
      assert.equal(expected, job.run(folder, jobs.unwrapped))
    end
  end

  for _, job in ipairs(jobs) do
    it("reaches the caller of " .. job.name, function() try(job, 12) end)
    it("reaches the caller of " .. job.name .. " from later calls too #slow", function() try(job, 60) end)
  end
end)
