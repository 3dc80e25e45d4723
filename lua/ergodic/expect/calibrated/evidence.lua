-- What the replicates of a calibration add up to, and how to say it.
--
-- A fit that returns the prior ranks each parameter uniformly over all data sets, but not over those of one sort. So
-- contrasts are also watched with a sign that depends on the data, which leaves their mean at zero.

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

-- Each sorts data sets by a summary's rank, from -1 to 1, among earlier ones.
local SORTS = {
  { kind = 1, word = "high", sign = function(rank) return rank > 0 and 1 or -1 end },
  { kind = 1, word = "extreme", sign = function(rank) return math.abs(rank) > 0.5 and 1 or -1 end },
  { kind = 2, word = "extreme", sign = function(rank) return math.abs(rank) > 0.5 and 1 or -1 end },
}

local SORTED_SHARE = 0.2 -- of the level
local MOST_SORTED_PAIRS = 256
local REFERENCE_DATA_SETS = 25
local WORTH_A_MENTION = 1e-3

---@class ergodic.Watch
---@field tally table a core.contrast
---@field statistic integer
---@field kind integer
---@field cost number its p-values are multiplied by this
---@field summary? integer
---@field sort? table

---@class ergodic.CalibrationEvidence
---@field names string[]
---@field summary_names string[]
---@field watches ergodic.Watch[]
---@field references number[][] the summaries of the first data sets
local Evidence = {}
Evidence.__index = Evidence

local evidence = {}

---@param names string[] the statistics
---@param plain integer how many of them, from the first, to watch by sort of data
---@param summary_names string[] the data's summaries
---@return ergodic.CalibrationEvidence
function evidence.new(names, plain, summary_names)
  local watches = {}
  local sorted = #summary_names > 0 and math.min(plain, MOST_SORTED_PAIRS // #summary_names) or 0
  local cost = #names * #KINDS / (sorted > 0 and 1 - SORTED_SHARE or 1)
  for statistic = 1, #names do
    for kind = 1, #KINDS do
      watches[#watches + 1] = { tally = core.contrast(), statistic = statistic, kind = kind, cost = cost }
    end
  end
  cost = sorted * #summary_names * #SORTS / SORTED_SHARE
  for statistic = 1, sorted do
    for summary = 1, #summary_names do
      for _, sort in ipairs(SORTS) do
        watches[#watches + 1] = {
          tally = core.contrast(), statistic = statistic, kind = sort.kind, cost = cost, summary = summary, sort = sort,
        }
      end
    end
  end
  return setmetatable({ names = names, summary_names = summary_names, watches = watches, references = {} }, Evidence)
end

---@param summaries number[]
---@return number[]
function Evidence:ranks(summaries)
  local ranks = {}
  for i, value in ipairs(summaries) do
    local balance = 0
    for _, reference in ipairs(self.references) do
      balance = balance + (value > reference[i] and 1 or value < reference[i] and -1 or 0)
    end
    ranks[i] = balance / math.max(1, #self.references)
  end
  return ranks
end

---@param contrasts number[] one replicate's
---@param summaries number[] of its data
function Evidence:add(contrasts, summaries)
  local ranks = self:ranks(summaries)
  for _, watch in ipairs(self.watches) do
    local value = contrasts[(watch.statistic - 1) * #KINDS + watch.kind]
    watch.tally:add(watch.sort and value * watch.sort.sign(ranks[watch.summary]) or value)
  end
  if #self.references < REFERENCE_DATA_SETS then
    self.references[#self.references + 1] = summaries
  end
end

---@class ergodic.CalibrationFinding
---@field p_value number valid however often it is looked at
---@field suspicion number its normal approximation
---@field worst? ergodic.Watch nil if no contrast has left zero
---@field first? ergodic.Watch the plainest one that is clearly off

---The p-values are corrected for their number.
---@return ergodic.CalibrationFinding
function Evidence:weigh()
  local finding = { p_value = 1, suspicion = 1 }
  local least_suspicion = math.huge
  for _, watch in ipairs(self.watches) do
    local p_value, suspicion, mean, se = watch.tally:evidence()
    suspicion = suspicion * watch.cost
    if (mean ~= 0 or se > 0) and suspicion < least_suspicion then
      finding.worst, least_suspicion = watch, suspicion
    end
    finding.first = finding.first or (suspicion < WORTH_A_MENTION and watch or nil)
    finding.p_value = math.min(finding.p_value, p_value * watch.cost)
  end
  finding.suspicion = math.min(1, least_suspicion)
  return finding
end

---@param watch ergodic.Watch
---@return { statistic: string, fault: string, measurement: string, causes: string, picture: ergodic.Picture }
function Evidence:describe(watch)
  local name, kind = self.names[watch.statistic], KINDS[watch.kind]
  local _, _, mean, se = watch.tally:evidence()
  local fault = ("the draws of %s are %s"):format(name, kind.faults[mean > 0 and 2 or 1])
  local measurement = ("a draw of %s %s %.1f%% +- %.1f%% of the time, where 50%% is right"):format(name, kind.event,
    50 + 50 * mean, 50 * se)
  local picture = {
    statistic = ("a draw of %s %s"):format(name, kind.event), labels = { "yes", "no" },
    expected = { 0.5, 0.5 }, observed = { (1 + mean) / 2, (1 - mean) / 2 },
  }
  if not watch.sort then
    return { statistic = name, fault = fault, measurement = measurement, causes = kind.causes, picture = picture }
  end
  local when = ("when %s is %s"):format(self.summary_names[watch.summary], watch.sort.word)
  picture.statistic = ("%s %s, or the opposite otherwise"):format(picture.statistic, when)
  return {
    statistic = name, fault = fault .. " " .. when, causes = "a fit that ignores or misreads the data",
    measurement = ("%s (counting the opposite otherwise), %s"):format(when, measurement), picture = picture,
  }
end

return evidence
