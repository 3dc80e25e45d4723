-- What the replicates of a calibration add up to, and how to say it.

local core = require "ergodic.core"

-- In the order of core.calibration_contrasts.
local KINDS = {
  {
    faults = { "too low", "too high" },
    event = "is above the true value",
    causes = "a density that does not match its simulator, a missing Jacobian, or too short a warm-up",
  },
  {
    faults = { "too narrow", "too wide" },
    event = "is further from the posterior's middle than the true value",
    causes = "a wrong scale in the likelihood or prior, data that are ignored or counted twice, or an approximation",
  },
  {
    faults = { "skewed too far left", "skewed too far right" },
    event = "looks more right-skewed than the true value",
    causes = "a density of the wrong family, or a symmetric approximation",
  },
}

---@class ergodic.CalibrationEvidence
---@field names string[]
---@field contrasts table[]
local Evidence = {}
Evidence.__index = Evidence

local evidence = {}

---@param names string[] the statistics
---@return ergodic.CalibrationEvidence
function evidence.new(names)
  local contrasts = {}
  for i = 1, #names * #KINDS do
    contrasts[i] = core.contrast()
  end
  return setmetatable({ names = names, contrasts = contrasts }, Evidence)
end

---@param values number[] one replicate's contrasts
function Evidence:add(values)
  for i, contrast in ipairs(self.contrasts) do
    contrast:add(values[i])
  end
end

---@class ergodic.CalibrationFinding
---@field p_value number valid however often it is looked at
---@field suspicion number its normal approximation
---@field varied boolean
---@field statistic? string
---@field kind table
---@field share number how often the kind's event happens, with ties as a half
---@field se number

---The contrast that is furthest from zero, with its p-values corrected for their number.
---@return ergodic.CalibrationFinding
function Evidence:worst()
  local worst = { varied = false }
  local least_p, least_suspicion = math.huge, math.huge
  for i, contrast in ipairs(self.contrasts) do
    local p_value, suspicion, mean, se = contrast:evidence()
    if mean ~= 0 or se > 0 then
      if p_value < least_p or (p_value == least_p and suspicion < least_suspicion) then
        worst = {
          varied = true, statistic = self.names[(i - 1) // #KINDS + 1], kind = KINDS[(i - 1) % #KINDS + 1],
          share = (1 + mean) / 2, se = se / 2,
        }
      end
      least_p, least_suspicion = math.min(least_p, p_value), math.min(least_suspicion, suspicion)
    end
  end
  worst.p_value = math.min(1, least_p * #self.contrasts)
  worst.suspicion = math.min(1, least_suspicion * #self.contrasts)
  return worst
end

---@param finding ergodic.CalibrationFinding one that varied
---@return string fault
---@return string measurement
---@return string causes
function evidence.describe(finding)
  local kind = finding.kind
  return ("the draws of %s are %s"):format(finding.statistic, kind.faults[finding.share > 0.5 and 2 or 1]),
    ("a draw of %s %s %.1f%% +- %.1f%% of the time, where 50%% is right"):format(finding.statistic, kind.event,
      100 * finding.share, 100 * finding.se),
    "likely causes: " .. kind.causes
end

return evidence
