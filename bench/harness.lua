-- What the benchmark suites share: timing, calling R, and one table of results.

local harness = { missed = 0 }

---The least CPU seconds that one call of `job` took. Quick jobs are repeated until they can be timed.
function harness.seconds(job)
  local repeats, best, spent, rounds = 1, math.huge, 0, 0
  while rounds < 3 and spent < 2 do
    collectgarbage()
    local start = os.clock()
    for _ = 1, repeats do
      job()
    end
    local elapsed = os.clock() - start
    if elapsed < 0.02 then
      repeats = repeats * 4
    else
      best, spent, rounds = math.min(best, elapsed / repeats), spent + elapsed, rounds + 1
    end
  end
  return best
end

-- The same rule as harness.seconds.
local R_PRELUDE = [[
seconds <- function(job) {
  repeats <- 1; best <- Inf; spent <- 0; rounds <- 0
  while (rounds < 3 && spent < 2) {
    elapsed <- sum(system.time(for (i in seq_len(repeats)) job())[1:2])
    if (elapsed < 0.05) repeats <- repeats * 4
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

local function duration(seconds)
  for _, unit in ipairs({ { 1, "s" }, { 1e-3, "ms" }, { 1e-6, "us" } }) do
    if seconds >= unit[1] then
      return ("%.3g %s"):format(seconds / unit[1], unit[2])
    end
  end
  return ("%.3g ns"):format(seconds / 1e-9)
end

function harness.heading(title)
  print(("\n### %s\n\n| Job | ergodic | Peer | Peer's time | Speed-up | Target |"):format(title))
  print("|---|--:|---|--:|--:|---|")
end

---Prints one row. `ours` and `theirs` are seconds; `target` is the least speed-up that is wanted.
function harness.compare(job, ours, peer, theirs, target)
  local ratio = theirs / ours
  local verdict = target and ("%.3gx"):format(target) or ""
  if target and ratio < target then
    verdict, harness.missed = verdict .. " MISSED", harness.missed + 1
  end
  print(("| %s | %s | %s | %s | %.2fx | %s |"):format(job, duration(ours), peer, duration(theirs), ratio, verdict))
end

return harness
