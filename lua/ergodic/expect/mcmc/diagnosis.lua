-- Puts a failed test into words: which statistic is wrong, how, and what usually causes that.

local picture = require "ergodic.expect.mcmc.picture"
local tables = require "ergodic.base.tables"

local diagnosis = {}

local CLEAR_Z = 3.5
local MOST_OTHERS = 3

local CAUSES = {
  wide = {
    "a variance used as a standard deviation, or a precision as a variance",
    "a likelihood or prior term that is missing, or counted for too little",
    "an acceptance rule that lets too much through, or rejected steps that are retried",
  },
  narrow = {
    "a standard deviation that is squared once too often, or a wrong count of observations",
    "a likelihood or prior term that is counted twice",
    "moves into the tails that are clipped, or refused too often",
  },
  shifted = {
    "a missing Hastings ratio or Jacobian, as after a proposal on the log scale",
    "a wrong mean or parameter in a conditional: a rate for a scale, a sign, a count that is off by one",
    "proposals that are redrawn until they are in bounds, or a prior that differs from genprior's",
  },
  shape = {
    "the wrong family of distribution in a conditional or a proposal's density",
    "a boundary that is handled wrongly, or rejected steps that are retried",
  },
  dependence = {
    "one component updated from an old value of another, or a stale cached density",
    "a correlated proposal that is reflected or clipped at a boundary",
    "one random number used for two components, or a cross term with the wrong sign",
  },
  absent = {
    "a step that returns a state of another shape than genprior's",
    "a wrong acceptance ratio for moves that add or remove components",
  },
  constant = { "a counter, cache or tuning value in the state; give a `test` that leaves it out" },
}
local PICTURE_HEADINGS = {
  plain = "%s after the steps:",
  residual = "%s, less its linear prediction, after the steps:",
  product = "%s, as normal scores, after the steps:",
}
local UNTIED = "a step that ignores the data, or part of them"
local LONG_CALLS = "something kept between the steps of one call: a stale cached density, or tuning that never stops"

---@class ergodic.Suspect
---@field feature ergodic.Feature
---@field index integer
---@field book ergodic.core.Book
---@field long boolean whether the book is that of the long calls
---@field standing ergodic.Standing
---@field rank number
---@field z number the largest of its scores', in size

---A density sums up the whole state, so its pattern says little about the cause.
---@param feature ergodic.Feature
---@return boolean
local function is_density(feature)
  local name = feature.name:lower()
  return (name:find("lik") or name:find("prior") or name:find("dens")) ~= nil
end

---The derived features are often the sharpest, but a component is easier to act on.
---@param feature ergodic.Feature
---@return number
local function preference(feature)
  local of_kind = feature.kind == "plain" and 1.3 or feature.kind == "residual" and 1 or 0.9
  return of_kind * ((feature.name == "loglik" or feature.name == "logprior") and 0.6 or 1)
end

---Each feature with its strongest book, worst first.
---@param stats ergodic.Statistics
---@param books ergodic.core.Book[]
---@return ergodic.Suspect[]
function diagnosis.suspects(stats, books)
  local suspects = {}
  for index, feature in ipairs(stats.list) do
    local suspect = { feature = feature, index = index, z = -1 }
    for number, book in ipairs(books) do
      local standing = book:standing(index)
      for _, z in pairs(standing.z) do
        if math.abs(z) > suspect.z then
          suspect.z, suspect.book, suspect.long, suspect.standing = math.abs(z), book, number > 1, standing
        end
      end
    end
    suspect.rank = suspect.z * preference(feature)
    suspects[index] = suspect
  end
  table.sort(suspects, function(a, b) return a.rank > b.rank or (a.rank == b.rank and a.index < b.index) end)
  return suspects
end

---@param shift number
---@param feature ergodic.Feature
---@return string
local function shift_words(shift, feature)
  if feature.kind == "product" then
    return ("is too %s by %.2g sd: the two are too %s dependent"):format(shift > 0 and "high" or "low",
      math.abs(shift), shift > 0 and "positively" or "negatively")
  end
  return ("is shifted %s by %.2g sd"):format(shift > 0 and "up" or "down", math.abs(shift))
end

---@param width number
---@return string
local function width_words(width)
  return ("is too %s, by a factor of %.3g"):format(width > 1 and "wide" or "narrow", width)
end

---@param suspect ergodic.Suspect
---@return string pattern a key of CAUSES
---@return string words
local function describe(suspect)
  local z = suspect.standing.z
  local tails = math.max(math.abs(z.upper_tail), math.abs(z.lower_tail))
  local histogram = suspect.book:histogram(suspect.index)
  local absent, rightly_absent = picture.absent_shares(histogram)
  if math.abs(z.unseen) >= 0.75 * suspect.z and math.abs(absent - rightly_absent) > 0.01 then
    return "absent", ("is absent from %.3g%% of states, and should be from %.3g%%"):format(100 * absent,
      100 * rightly_absent)
  elseif suspect.standing.constant then
    return "constant", "never varies under the prior, but the steps change it"
  elseif suspect.feature.text then
    return "shape", "takes its values in the wrong proportions"
  elseif math.max(math.abs(z.shift), math.abs(z.spread), tails) < 0.75 * suspect.z then
    local unseen = z.unseen == suspect.z
    return "shape", unseen and "takes values that the prior hardly ever gives" or "has the wrong shape"
  end
  local shift, width = picture.shift_and_width(histogram)
  -- The information that each carries about a normal distribution.
  local of_shift, of_width = shift ^ 2, 2 * math.log(width) ^ 2
  if of_shift >= of_width then
    local both = of_width > of_shift / 4 and math.abs(z.spread) > CLEAR_Z
    return "shifted", shift_words(shift, suspect.feature) .. (both and ", and " .. width_words(width) or "")
  end
  local both = of_shift > of_width / 4 and math.abs(z.shift) > CLEAR_Z
  return width > 1 and "wide" or "narrow",
    width_words(width) .. (both and ", and " .. shift_words(shift, suspect.feature) or "")
end

---@param suspects ergodic.Suspect[]
---@param worst ergodic.Suspect
---@return ergodic.Suspect
local function most_telling(suspects, worst)
  if is_density(worst.feature) then
    for _, suspect in ipairs(suspects) do
      if not is_density(suspect.feature) and suspect.z > 0.75 * worst.z then
        return suspect
      end
    end
  end
  return worst
end

---@param suspect ergodic.Suspect
---@return string[]
local function likely_causes(suspect)
  local feature, pattern, causes = suspect.feature, describe(suspect), {}
  local too_low = suspect.standing.z.shift < 0
  if feature.name:lower():find("lik") and pattern == "shifted" then
    pattern = too_low and "wide" or "narrow"
    causes[1] = too_low and UNTIED or nil
  elseif feature.on_data and (pattern == "wide" or feature.kind == "product") then
    causes[1] = UNTIED
  end
  if suspect.long then
    table.insert(causes, 1, LONG_CALLS)
  end
  local usual = CAUSES[feature.kind == "product" and "dependence" or pattern]
  return tables.extend(causes, usual)
end

---@param lines string[]
---@param heading string
---@param items string[]
local function add_section(lines, heading, items)
  if #items > 0 then
    lines[#lines + 1] = heading
  end
  for _, item in ipairs(items) do
    lines[#lines + 1] = "  " .. item
  end
end

---The fields of the report on a kernel that does not keep its target.
---@param suspects ergodic.Suspect[]
---@param worst ergodic.Suspect
---@return table
function diagnosis.of_invariance(suspects, worst)
  local pattern, words = describe(worst)
  local feature = worst.feature
  local fields = { statistic = feature.name, pattern = pattern, headline = feature.label .. " " .. words, details = {} }
  if not feature.text then
    fields.picture = picture.new(feature.label, worst.book:histogram(worst.index))
    add_section(fields.details, PICTURE_HEADINGS[feature.kind]:format(feature.name), picture.lines(fields.picture))
  end
  local others = {}
  for _, suspect in ipairs(suspects) do
    -- A wrong statistic also spoils each product that it is in, which is no news.
    local news = suspect.feature.kind ~= "product" or feature.kind == "product"
    if suspect ~= worst and news and suspect.z > CLEAR_Z + 0.5 and #others < MOST_OTHERS then
      others[#others + 1] = suspect.feature.label .. " " .. select(2, describe(suspect))
    end
  end
  add_section(fields.details, "Also:", others)
  add_section(fields.details, "Likely causes:", likely_causes(most_telling(suspects, worst)))
  return fields
end

---@param stats ergodic.Statistics
---@param flow ergodic.Flow
---@return string
function diagnosis.flow_words(stats, flow)
  local mover, partner = stats.list[flow.mover].label, stats.list[flow.partner].label
  local way = flow.z > 0 and "rise" or "fall"
  if flow.kind == "size" then
    return ("%s tends to %s when %s moves far"):format(partner, way, mover)
  elseif flow.kind == "spread" then
    return ("%s tends to %s while %s is far from its centre"):format(mover, way, partner)
  elseif flow.mover == flow.partner then
    return ("%s %ss more often than it %ss"):format(mover, way, flow.z > 0 and "fall" or "rise")
  end
  return ("%s tends to %s while %s is high"):format(mover, way, partner)
end

---The fields of the report on a state that no correct kernel returns.
---@param fault { headline: string, statistic: string }
---@return table
function diagnosis.of_fault(fault)
  local fields = { statistic = fault.statistic, pattern = "invalid", headline = fault.headline, details = {} }
  add_section(fields.details, "Likely causes:", {
    "a proposal outside the support that is accepted: math.min(0, 0/0) is 0, and any comparison with NaN is false",
    "the log or root of a negative number, a division by zero, or an overflow",
  })
  return fields
end

return diagnosis
