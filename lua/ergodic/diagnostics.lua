-- Diagnostics for draws from anywhere, given as Lua arrays.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local format = require "ergodic.base.format"
local options = require "ergodic.base.options"

local diagnostics = {}

---One quantity's draws in brief. What is undefined is nil: everything if a draw is NaN or infinite, and
---the last four for a constant or for very short chains.
---@class ergodic.SummaryRow
---@field mean? number
---@field sd? number
---@field q05? number
---@field q50? number
---@field q95? number
---@field mcse_mean? number the Monte Carlo error of the mean
---@field rhat? number rank-normalised split R-hat
---@field ess_bulk? number
---@field ess_tail? number
local Row = format.record({ "mean", "sd", "q05", "q50", "q95", "mcse_mean", "rhat", "ess_bulk", "ess_tail" })

diagnostics.Row = Row

---A row for each of `count` columns of the chains.
---@param chains ergodic.Draws[]
---@param first integer
---@param count integer
---@return ergodic.SummaryRow[]
function diagnostics.rows(chains, first, count)
  local rows = core.summarize_columns(chains, first, count)
  for _, row in ipairs(rows) do
    setmetatable(row, Row)
  end
  return rows
end

---Checks an array of numbers, and takes it into C as draws of one column.
---@param call string
---@param what string
---@param array any
---@return ergodic.Draws
function diagnostics.as_draws(call, what, array)
  if type(array) ~= "table" then
    errors.raise("%s: %s must be an array of numbers, got %s", call, what, errors.describe(array))
  end
  local draws, position = core.draws_from_array(array)
  if not draws then
    errors.raise("%s: %s[%d] must be a number, got %s", call, what, position, errors.describe(rawget(array, position)))
  end
  return draws
end

---@param call string
---@param what string
---@param array any
---@return ergodic.Draws
local function as_chain(call, what, array)
  local draws = diagnostics.as_draws(call, what, array)
  if draws:rows() == 0 then
    errors.raise("%s: %s is empty", call, what)
  end
  return draws
end

---Summarises one quantity from its chains, which are arrays of numbers. Returns `mean`, `sd`, `q05`, `q50`, `q95`,
---`mcse_mean`, `rhat`, `ess_bulk` and `ess_tail`; one that is undefined is nil. If the chains differ in length, the
---last four come from as many draws at the start of each as the shortest has.
---```lua
---local row = mc.summarize{ mc.normal.draw(0, 1, 500), mc.normal.draw(0, 1, 500) }
---print(row.mean, row.rhat, row.ess_bulk)
---```
---@param chains number[][]
---@return ergodic.SummaryRow
function diagnostics.summarize(chains)
  local call = "mc.summarize"
  options.check_type(call, "chains", chains, "table")
  if type(rawget(chains, 1)) ~= "table" then
    errors.raise("%s: chains must be an array of arrays of numbers; write a single chain as { draws }", call)
  end
  local draws = {}
  for i = 1, rawlen(chains) do
    draws[i] = as_chain(call, ("chains[%d]"):format(i), rawget(chains, i))
  end
  return diagnostics.rows(draws, 1, 1)[1]
end

---The autocorrelation of a series at lags 1 to `lags`, which defaults to 10 log10(n) and is less than n.
---It is undefined, and the array empty, for a constant series or one with a NaN or an infinity.
---```lua
---local rho = mc.autocorrelation(mc.normal.draw(0, 1, 1000), 20)
---print(rho[1])
---```
---@param series number[]
---@param lags? integer
---@return number[]
function diagnostics.autocorrelation(series, lags)
  local call = "mc.autocorrelation"
  local draws = as_chain(call, "series", series)
  local longest = draws:rows() - 1
  local usual = math.min(longest, math.floor(10 * math.log(draws:rows(), 10)))
  lags = options.check_value(call, "lags", lags, options.whole(0, longest, usual))
  return lags == 0 and {} or core.autocorrelation({ draws }, 1, lags)
end

return diagnostics
