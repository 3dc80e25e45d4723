-- One replicate of a calibration: a true state, its data, two fits, and how they compare.
-- The outcome is a string, so that it can come from a worker.

local core = require "ergodic.core"
local errors = require "ergodic.errors"

local replicate = {}

---@class ergodic.CalibrationOutcome
---@field kind "compared"|"failed"|"invalid"
---@field steps integer
---@field text string what went wrong; after a comparison, the name of a statistic that a draw lacked, or ""
---@field contrasts number[]

---@param kind string
---@param steps integer
---@param text string
---@param contrasts? number[]
---@return string
local function encode(kind, steps, text, contrasts)
  local parts = { string.pack("sjs", kind, steps, text) }
  for i, value in ipairs(contrasts or {}) do
    parts[i + 1] = string.pack("n", value)
  end
  return table.concat(parts)
end

---@param encoded string
---@return ergodic.CalibrationOutcome
function replicate.decode(encoded)
  local kind, steps, text, position = string.unpack("sjs", encoded)
  local contrasts = {}
  while position <= #encoded do
    contrasts[#contrasts + 1], position = string.unpack("n", encoded, position)
  end
  return { kind = kind, steps = steps, text = text, contrasts = contrasts }
end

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
---@return number[][]? rows each state's statistics
---@return string? problem
local function evaluate(setup, source, states, data)
  local rows = {}
  for i, state in ipairs(states) do
    local row, nan_name = setup.statistics:evaluate(state, data)
    if not row then
      return nil, ("%s returned a state for which %s is NaN"):format(source, nan_name)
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

---Runs a replicate. Call it inside `core.with_streams`.
---@param setup ergodic.Calibration
---@param number integer
---@return string
function replicate.run(setup, number)
  core.switch_streams(setup.opts.seed, "calibration", number)
  local state = core.copy(setup.model.genprior())
  if state == nil then
    errors.raise("%s: genprior returned nil", setup.call)
  end
  local data = core.copy(setup.model.gendata(core.copy(state), core.copy(setup.opts.data)))
  local true_rows, problem = evaluate(setup, "genprior", { state }, data)
  local truth = true_rows and true_rows[1] or errors.raise("%s: %s", setup.call, problem)

  local rows, steps = {}, 0
  for side = 1, 2 do
    local fitted = setup.fit(data)
    steps = steps + fitted.steps
    if fitted.failure then
      return encode("failed", steps, fitted.failure)
    elseif fitted.not_finite then
      return encode("invalid", steps, "the fit returned a state that holds " .. errors.describe(fitted.not_finite))
    end
    rows[side], problem = evaluate(setup, "the fit", fitted.states, data)
    if problem then
      return encode("invalid", steps, problem)
    end
  end
  return encode("compared", steps, lacking(setup.statistics.names, truth, rows[1][1]),
    core.calibration_contrasts(truth, rows[1], rows[2]))
end

return replicate
