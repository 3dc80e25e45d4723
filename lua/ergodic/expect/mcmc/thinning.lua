-- Automatic thinning: the smallest lag at which no statistic's autocorrelation is above a half.

local tables = require "ergodic.base.tables"

local thinning = {}

local CHAINS, LENGTH = 4, 64

---@param session ergodic.Session
---@param lag integer
---@return number? highest nil if nothing changed, or after a fault
local function highest_autocorrelation(session, lag)
  local plan = { purpose = "thinning", gaps = tables.repeated(lag, LENGTH - 1) }
  local block = table.concat(session:collect(plan, CHAINS, 1))
  if session.fault then
    return nil
  end
  local highest = nil
  for _, correlation in ipairs(session.stats.features:autocorrelations(block, plan)) do
    if correlation == correlation then
      highest = math.max(highest or correlation, correlation)
    end
  end
  return highest
end

---@param session ergodic.Session
---@param most integer
---@return integer
local function search(session, most)
  local lag, changed = 1, false
  while lag <= most and not session.fault do
    local correlation = highest_autocorrelation(session, lag)
    if correlation and correlation <= 0.5 then
      local by_geometric_decay = correlation > 0 and lag * math.log(0.5) / math.log(correlation) or 0
      return math.max(lag // 2 + 1, math.ceil(by_geometric_decay))
    end
    lag, changed = 2 * lag, changed or correlation ~= nil
  end
  return changed and most or 1
end

---Runs pilot chains. Their steps count towards the test's, but they are not among its replicates.
---@param session ergodic.Session
---@param most integer the lag for a chain that mixes more slowly still
---@return integer lag 1 for a chain that never moved
function thinning.choose(session, most)
  local lag = search(session, most)
  if not session.fault then
    session.replicates, session.moved = 0, 0
  end
  return lag
end

return thinning
