-- Says what a test that found nothing is worth.

local format = require "ergodic.base.format"

local worth = {}

local MOST_NAMED = 5
local FEW_MOVES = 50

---@class ergodic.Survey
---@field constant string[] statistics that never varied
---@field stuck string[] those that vary, but that no step changed
---@field slowest? { name: string, travel: number } of the rest
---@field noise number the greatest among the rest

---@param stats ergodic.Statistics
---@param book ergodic.core.Book
---@return ergodic.Survey
local function survey(stats, book)
  local found = { constant = {}, stuck = {}, noise = 0 }
  for index = 1, stats.plain do
    local standing, name = book:standing(index), stats.names[index]
    if standing.changes == 0 then
      table.insert(standing.constant and found.constant or found.stuck, name)
    else
      found.noise = math.max(found.noise, standing.noise)
      if not found.slowest or standing.travel < found.slowest.travel then
        found.slowest = { name = name, travel = standing.travel }
      end
    end
  end
  return found
end

---@param session ergodic.Session
---@param found ergodic.Survey
---@return table
local function untested(session, found)
  local fields = { verdict = "untested", moved = session.moved / session.replicates }
  if session.moved == 0 then
    fields.headline = "the chain never moved"
    fields.details = { session.stepper .. " gave back its input every time. Is each proposal rejected, or not stored?" }
  elseif #found.stuck == 0 then
    fields.headline = "every statistic is constant: " .. format.list(found.constant, MOST_NAMED)
    fields.details = { "A likelihood can underflow to 0; use its logarithm." }
  else
    fields.headline = "the state moved, but no statistic did"
    fields.details = { "The statistics must depend on what the kernel changes." }
  end
  return fields
end

---The fields of the report on a test that did not fail.
---@param session ergodic.Session
---@param finding ergodic.MethodFinding
---@return table
function worth.assess(session, finding)
  local found = survey(session.stats, finding.books[1])
  if session.moved == 0 or not found.slowest then
    return untested(session, found)
  end
  local fields = {
    verdict = "pass",
    headline = "nothing wrong in " .. format.count(session.stats.plain, "statistic"),
    moved = session.moved / session.replicates,
    distance = found.slowest.travel,
  }
  fields.detectable = math.max(finding.sensitivity * found.noise, finding.least_shift) / fields.moved
  fields.details = {
    ("The chain moved in %.3g%% of replicates, at thinning %d. %s moved least: %.2g prior sd on average.")
      :format(100 * fields.moved, finding.thinning, found.slowest.name, fields.distance),
    ("A shift of about %.2g prior sd in a statistic of those replicates would have been caught.")
      :format(fields.detectable),
  }
  local function remark(applies, text)
    fields.details[#fields.details + 1] = applies and text or nil
  end
  remark(session.moved < FEW_MOVES, "So few moves say little about the kernel; raise thinning.")
  remark(#found.stuck > 0, "Never moved, so not tested: " .. format.list(found.stuck, MOST_NAMED) .. ".")
  remark(#found.constant > 0, "Constant, so not tested: " .. format.list(found.constant, MOST_NAMED) .. ".")
  remark(finding.undecided, "The test reached its limit with some evidence of a bug; raise n or thinning to settle it.")
  return fields
end

return worth
