-- One replicate of a calibration: a true state, its data, two fits, and how they compare.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local plain = require "ergodic.base.plain"

local replicate = {}

---@class ergodic.CalibrationOutcome
---@field kind "compared"|"failed"|"invalid"
---@field steps integer
---@field text string what went wrong; after a comparison, the name of a statistic that a draw lacked, or ""
---@field repeated? boolean the two fits gave the same draws
---@field contrasts? number[]
---@field summaries? number[] of the data

---@class ergodic.Calibration
---@field call string
---@field model table
---@field opts table
---@field statistics table
---@field fit fun(data: any): ergodic.Fitted

---@param setup ergodic.Calibration
---@param source string where the states came from
---@param states any[]
---@param data any
---@return number[][] rows each state's statistics
---@return string? problem
local function evaluate(setup, source, states, data)
  local rows = {}
  for i, state in ipairs(states) do
    local row, nan_name = setup.statistics:evaluate(state, data)
    if not row then
      return rows, ("%s returned a state for which %s is NaN"):format(source, nan_name)
    end
    rows[i] = row
  end
  return rows
end

---The name of a statistic that the true state has and a draw lacks, or "".
---@param names string[]
---@param truth number[]
---@param draw number[]
---@return string
local function lacking(names, truth, draw)
  for i, name in ipairs(names) do
    if truth[i] == truth[i] and draw[i] ~= draw[i] then
      return name
    end
  end
  return ""
end

---@param setup ergodic.Calibration
---@param number integer
---@return any state
---@return any data
---@return number[] truth the state's statistics
local function simulate(setup, number)
  core.switch_streams(setup.opts.seed, "calibration", number)
  local state = core.copy(setup.model.genprior())
  if state == nil then
    errors.raise("%s: genprior returned nil", setup.call)
  end
  local data = core.copy(setup.model.gendata(core.copy(state), core.copy(setup.opts.data)))
  local true_rows, problem = evaluate(setup, "genprior", { state }, data)
  if problem then
    errors.raise("%s: %s", setup.call, problem)
  end
  return state, data, true_rows[1]
end

---Runs a replicate. Call it inside `core.with_streams`.
---@param setup ergodic.Calibration
---@param number integer
---@return ergodic.CalibrationOutcome
function replicate.run(setup, number)
  local state, data, truth = simulate(setup, number)
  local rows, steps = {}, 0
  for side = 1, 2 do
    local fitted = setup.fit(data)
    steps = steps + fitted.steps
    if fitted.failure then
      return { kind = "failed", steps = steps, text = fitted.failure }
    elseif fitted.not_finite then
      local text = "the fit returned a state that holds " .. errors.describe(fitted.not_finite)
      return { kind = "invalid", steps = steps, text = text }
    end
    local problem
    rows[side], problem = evaluate(setup, "the fit", fitted.states, data)
    if problem then
      return { kind = "invalid", steps = steps, text = problem }
    end
  end
  return {
    kind = "compared", steps = steps, text = lacking(setup.statistics.names, truth, rows[1][1]),
    repeated = plain.encode(rows[1][#rows[1]]) == plain.encode(rows[2][#rows[2]]),
    contrasts = core.calibration_contrasts(truth, rows[1], rows[2]),
    summaries = setup.statistics:data_summaries(state, data),
  }
end

return replicate
