-- The fields of a fit that add up its chains. A chain's own figure comes first, since it also
-- covers the steps that thinning dropped; otherwise the sampler's column gives it.

local core = require "ergodic.core"

local totals = {}

---@param fit ergodic.Fit
---@param chain integer
---@param name string
---@return number NaN if there is no such column
local function column_total(fit, chain, name)
  local column = fit:sampler_column(name)
  return column and core.column_total(fit:chain_draws(chain), column) or 0 / 0
end

---@param fit ergodic.Fit
---@return number?
function totals.acceptance(fit)
  local total = 0.0
  for i, chain in ipairs(fit.chains) do
    local rows = fit:chain_draws(i):rows()
    if rows > 0 then
      total = total + (chain.acceptance and chain.acceptance * rows or column_total(fit, i, "accept_stat__"))
    end
  end
  local mean = total / fit:size()
  return mean == mean and mean or nil
end

---@param fit ergodic.Fit
---@return integer
function totals.divergences(fit)
  local total = 0
  for i, chain in ipairs(fit.chains) do
    total = total + (chain.divergences or math.tointeger(column_total(fit, i, "divergent__")) or 0)
  end
  return total
end

---@param fit ergodic.Fit
---@return integer
function totals.invalid(fit)
  local total = 0
  for _, chain in ipairs(fit.chains) do
    total = total + (chain.invalid or 0)
  end
  return total
end

return totals
