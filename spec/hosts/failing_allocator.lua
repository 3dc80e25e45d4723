-- Runs jobs while their allocations fail, and prints what went wrong.
-- Arguments: a scratch folder, the most failures to try in each job, and a pattern for the jobs' names.
-- luacheck: read globals attempt in_new_state

local folder, most, pattern = ...
most = tonumber(most)

local jobs = require "spec.support.jobs"
local lfs = require "lfs"

local LEAST_LEAK_KB = 16

local all_right = true

local function report(fault)
  print(fault)
  all_right = false
end

---Every allocation if they are few, and otherwise one at random from each of `most` equal stretches.
local function failures(total, wanted)
  local points, count = {}, math.min(total, wanted)
  for i = 1, count do
    points[i] = math.random((i - 1) * total // count + 1, i * total // count)
  end
  return points
end

local function open_files()
  local count = 0
  for _ in lfs.dir("/dev/fd") do
    count = count + 1
  end
  return count
end

local function kilobytes_in_use()
  collectgarbage()
  collectgarbage()
  return collectgarbage("count")
end

local function complaint(ok, result, expected)
  if ok then
    return result ~= expected and "the result is wrong"
  end
  -- The second is how luaL_checkstack reports that Lua's stack could not grow.
  local message = tostring(result)
  local names_cause = message:find("not enough memory") or message:find("stack overflow")
  return not names_cause and "the error hides its cause: " .. message
end

local function try(job)
  local function run() return job.run(folder, jobs.unwrapped) end
  local expected = run()
  local _, _, total = attempt(0, false, run)
  local files, kilobytes, refusals = open_files(), kilobytes_in_use(), 0
  for i, point in ipairs(failures(total, most)) do
    local ok, result = attempt(point, i % 4 == 0, run)
    local wrong = complaint(ok, result, expected)
    refusals = refusals + (ok and 0 or 1)
    if wrong or i % 8 == 0 and run() ~= expected then
      report(("%s, allocation %d of %d: %s"):format(job.name, point, total, wrong or "the next run is wrong"))
    end
  end
  assert(refusals > 0 and run() == expected, job.name)
  if kilobytes_in_use() > kilobytes + LEAST_LEAK_KB or open_files() > files then
    report(("%s: %.0f kB and %d files leaked"):format(job.name, kilobytes_in_use() - kilobytes, open_files() - files))
  end
end

local FIRST_USE = [[
  local function run()
    local mc = require "ergodic"
    local fit = mc.sample(function(x) return -x * x end, { init = 0, chains = 1, warmup = 5, draws = 5, seed = 1 })
    return ("%a"):format(fit:state(5))
  end
  local ok, result, total = attempt(tonumber((...)), false, run)
  assert(ok and result == run() or result:find("not enough memory"), result)
  return run() .. " " .. total
]]

local function try_first_use()
  local expected, total = in_new_state(FIRST_USE, 0):match("(%S+) (%d+)")
  for _, point in ipairs(failures(tonumber(total), most)) do
    if in_new_state(FIRST_USE, point):match("%S+") ~= expected then
      report(("loading, allocation %d of %d: the next run is wrong"):format(point, total))
    end
  end
end

math.randomseed(1)
for _, job in ipairs(jobs) do
  if job.name:find(pattern or "") then
    try(job)
  end
end
if ("loading"):find(pattern or "") then
  try_first_use()
end
assert(all_right, "some failures were mishandled")
print("done")
