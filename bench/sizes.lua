-- A table of jobs at a small and a large size, each beside its peer.

local harness = require "bench.harness"

---@class bench.Case
---@field [1] string the job's name
---@field [2] function the job
---@field [3] string the peer's name
---@field [4] string|function an R expression, or a hand-written Lua loop
---@field target? number|false the least speed-up that is wanted: 2 against R, and 1 against Lua
---@field floor? number seconds that no code could beat

local function time_in_r(setup, cases, n)
  local lines = {}
  for index, case in ipairs(cases) do
    if type(case[4]) == "string" then
      lines[#lines + 1] = ("report(%d, seconds(function() { %s }))"):format(index, case[4])
    end
  end
  return lines[1] and harness.r(("n <- %d\n%s\n%s\n"):format(n, setup or "", table.concat(lines, "\n")))
end

local function measure(suite, n, rows)
  local cases = suite.cases(n)
  local in_r = time_in_r(suite.r, cases, n)
  for index, case in ipairs(cases) do
    harness.peak()
    local ours, peak = harness.seconds(case[2]), harness.peak()
    local is_r = type(case[4]) == "string"
    local theirs = is_r and in_r[tostring(index)]
    if not is_r then
      ours, theirs = harness.in_turn(function() return harness.seconds(case[2]) end,
        function() return harness.seconds(case[4]) end)
    end
    local target = case.target
    if target == nil then
      target = is_r and 2 or 1
    end
    local row = rows[index] or { case[1], (is_r and "R " or "") .. case[3], target and target .. "x" or "" }
    table.insert(row, harness.duration(ours))
    table.insert(row, harness.speed_up(ours, theirs, target, case.floor))
    rows[index], row.peak = row, peak
  end
end

---`cases(n)` returns an array of bench.Case. `r` is R code that runs before theirs, with `n` set.
---@param suite { title: string, small: integer, large: integer, r?: string, cases: fun(n: integer): bench.Case[] }
return function(suite)
  local rows = {}
  measure(suite, suite.small, rows)
  measure(suite, suite.large, rows)
  harness.heading(suite.title, {
    "Job", "Peer", "Target", "n = " .. harness.count(suite.small), "Speed-up",
    "n = " .. harness.count(suite.large), "Speed-up", "Peak MB",
  })
  for _, row in ipairs(rows) do
    table.insert(row, row.peak)
    harness.row(row)
  end
end
