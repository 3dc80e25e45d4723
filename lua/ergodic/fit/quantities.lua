-- How well each of a fit's names was sampled.

local core = require "ergodic.core"

local MOST_RHAT, LEAST_ESS_PER_CHAIN = 1.01, 100
local ROUNDING = 2 ^ -49

local quantities = { MOST_RHAT = MOST_RHAT, LEAST_ESS_PER_CHAIN = LEAST_ESS_PER_CHAIN }

---@class ergodic.Quantity
---@field name string
---@field index integer
---@field shows_state boolean a parameter, or a derived value where only those are kept
---@field varies boolean
---@field stuck boolean
---@field badness number above 1 when it misses a limit
---@field rhat? number
---@field ess? number the smaller of bulk and tail
---@field least number this and the rest are the patterns in its draws
---@field greatest number
---@field not_finite? integer
---@field still_chains? integer
---@field period? integer
---@field twin? integer
---@field other_twin? integer

---@param row ergodic.SummaryRow
---@return number?
local function least_ess(row)
  return row.ess_bulk and math.min(row.ess_bulk, row.ess_tail or math.huge)
end

---@param fit ergodic.Fit
---@param index integer
---@param quantity ergodic.Quantity with only its patterns so far
---@param chains integer
local function describe(fit, index, quantity, chains)
  local name = fit.names[index]
  local row = fit:summary()[name]
  local is_parameter = index <= fit.parameters
  quantity.name, quantity.index, quantity.shows_state = name, index, is_parameter or fit.parameters == 0
  -- A derived constant, such as the sum of a simplex, may still differ in its last bits.
  local noise = is_parameter and 0 or ROUNDING * math.abs(row.mean or 0)
  quantity.varies = row.sd ~= nil and row.sd > noise
  if quantity.varies then
    quantity.rhat, quantity.ess = row.rhat, least_ess(row)
  end
  local must_move = is_parameter and not fit.discrete[name] and not fit.foreign
  local still = quantity.still_chains or 0
  quantity.stuck = must_move and still > 0 and (still == chains or (row.rhat or 0) > MOST_RHAT)

  local broken = quantity.not_finite or quantity.stuck
  quantity.badness = broken and math.huge or math.max(
    ((quantity.rhat or 1) - 1) / (MOST_RHAT - 1), LEAST_ESS_PER_CHAIN * chains / (quantity.ess or math.huge))
end

---@param fit ergodic.Fit
---@return ergodic.Quantity[]
local function rank(fit)
  local chains, ranked = fit:filled_chains(), {}
  for index, quantity in ipairs(core.column_patterns(chains, #fit.sampler + 1)) do
    if not fit.held[fit.names[index]] then
      describe(fit, index, quantity, #chains)
      ranked[#ranked + 1] = quantity
    end
  end
  table.sort(ranked, function(a, b)
    return a.badness > b.badness or a.badness == b.badness and a.index < b.index
  end)
  return ranked
end

---Each name that was free to move, worst first.
---@param fit ergodic.Fit
---@return ergodic.Quantity[]
function quantities.ranked(fit)
  return fit:cached("quantities", rank)
end

---@param fit ergodic.Fit
---@return string[]
function quantities.worst_first(fit)
  local names = {}
  for i, quantity in ipairs(quantities.ranked(fit)) do
    names[i] = quantity.name
  end
  for _, name in ipairs(fit.names) do
    names[#names + 1] = fit.held[name] and name or nil
  end
  return names
end

return quantities
