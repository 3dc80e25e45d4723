-- What the benchmark suites share: timing, peak memory, calling R, and rows of Markdown tables.

local harness = {}

---The least CPU seconds that one call of `job` took. Quick jobs are repeated until they can be timed.
function harness.seconds(job)
  local repeats, best, spent, rounds = 1, math.huge, 0, 0
  while rounds < 3 and spent < 0.25 do
    collectgarbage()
    local start = os.clock()
    for _ = 1, repeats do
      job()
    end
    local elapsed = os.clock() - start
    if elapsed < 0.01 then
      repeats = math.ceil(repeats * 0.015 / math.max(elapsed, 1e-4))
    else
      best, spent, rounds = math.min(best, elapsed / repeats), spent + elapsed, rounds + 1
    end
  end
  return best
end

---The least of three wall-clock times, for a job that waits for the disk or for another process.
function harness.wall_seconds(job, prepare)
  local clock, best = require("ergodic.core").wall_seconds, math.huge
  for _ = 1, 3 do
    if prepare then
      prepare()
    end
    collectgarbage()
    local start = clock()
    job()
    best = math.min(best, clock() - start)
  end
  return best
end

---The least result of each of two measurements. They take turns, as a shared machine's speed drifts.
function harness.in_turn(ours, theirs)
  local our_best, their_best = math.huge, math.huge
  for _ = 1, 5 do
    our_best, their_best = math.min(our_best, ours()), math.min(their_best, theirs())
  end
  return our_best, their_best
end

---The most megabytes that this process has held, inputs included, since the last call. Linux only.
function harness.peak()
  local status <close> = assert(io.open("/proc/self/status"))
  local kilobytes = tonumber(status:read("a"):match("VmHWM:%s*(%d+)"))
  collectgarbage()
  local reset <close> = assert(io.open("/proc/self/clear_refs", "w"))
  reset:write("5")
  return math.ceil(kilobytes / 1024)
end

-- The same rule as harness.seconds, with longer rounds for R's coarser clock.
local R_PRELUDE = [[
seconds <- function(job) {
  repeats <- 1; best <- Inf; spent <- 0; rounds <- 0
  while (rounds < 3 && spent < 0.25) {
    elapsed <- sum(system.time(for (i in seq_len(repeats)) job(), gcFirst = FALSE)[1:2])
    if (elapsed < 0.03) repeats <- ceiling(repeats * 0.04 / max(elapsed, 0.002))
    else { best <- min(best, elapsed / repeats); spent <- spent + elapsed; rounds <- rounds + 1 }
  }
  best
}
report <- function(name, value) cat(sprintf("@@%s=%.17g\n", name, value))
]]

---Runs R code that calls `report(name, seconds(function() ...))`, and returns the values by name.
function harness.r(code)
  local path = os.tmpname()
  local script = assert(io.open(path, "w"))
  assert(script:write(R_PRELUDE, code))
  script:close()
  local process = assert(io.popen("OPENBLAS_NUM_THREADS=1 Rscript " .. path))
  local output = process:read("a")
  local ok = process:close()
  os.remove(path)
  assert(ok, "R failed; `make deps bench` installs it and its packages")
  local values = {}
  for name, value in output:gmatch("@@([^=]+)=(%S+)") do
    values[name] = tonumber(value)
  end
  return values
end

function harness.duration(seconds)
  for _, unit in ipairs({ { 1, "s" }, { 1e-3, "ms" }, { 1e-6, "us" } }) do
    if seconds >= 0.9995 * unit[1] then
      return ("%.3g %s"):format(seconds / unit[1], unit[2])
    end
  end
  return ("%.3g ns"):format(seconds / 1e-9)
end

---A count with commas between its thousands.
function harness.count(n)
  return (("%d"):format(n):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", ""))
end

function harness.row(cells)
  print("| " .. table.concat(cells, " | ") .. " |")
end

---Starts a table. Without `columns`, it is one for harness.compare.
function harness.heading(title, columns)
  columns = columns or { "Job", "ergodic", "Peer", "Peer's time", "Speed-up", "Target", "Peak MB" }
  print(("\n### %s\n"):format(title))
  harness.row(columns)
  print("|---|" .. ("--:|"):rep(#columns - 1))
end

---The speed-up, marked if it is under `target`. The mark is a dagger if the seconds `floor`, which
---no code could beat, are too many as well. bench/run.lua counts the marks.
function harness.speed_up(ours, theirs, target, floor)
  local ratio, mark = theirs / ours, ""
  if target and ratio < target then
    mark = floor and theirs / floor < target and " †" or " MISSED"
  end
  return (ratio < 3 and "%.2fx%s" or ratio < 30 and "%.1fx%s" or "%.0fx%s"):format(ratio, mark)
end

---Prints one row. `ours` and `theirs` are seconds; `target` is the least speed-up that is wanted.
function harness.compare(job, ours, peer, theirs, target)
  harness.row({
    job, harness.duration(ours), peer, harness.duration(theirs), harness.speed_up(ours, theirs, target),
    target and ("%.3gx"):format(target) or "", harness.peak(),
  })
end

return harness
