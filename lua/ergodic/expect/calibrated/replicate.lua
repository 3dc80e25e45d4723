-- One replicate of a calibration: a true state, its data, two fits, and how they compare.
-- An outcome packs into a string, so that it can come from a worker.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"

local replicate = {}

---@class ergodic.CalibrationOutcome
---@field kind "compared"|"failed"|"invalid"
---@field steps integer
---@field text string what went wrong; after a comparison, the name of a statistic that a draw lacked, or ""
---@field repeated? boolean the two fits gave the same draws
---@field contrasts? number[]
---@field summaries? number[] of the data

local RECORD = "sjsBss"

---@param values? number[]
---@return string
local function pack_numbers(values)
  local parts = {}
  for i, value in ipairs(values or {}) do
    parts[i] = string.pack("d", value)
  end
  return table.concat(parts)
end

---@param packed string
---@return number[]
local function unpack_numbers(packed)
  local values, position = {}, 1
  while position <= #packed do
    values[#values + 1], position = string.unpack("d", packed, position)
  end
  return values
end

---@param outcome ergodic.CalibrationOutcome
---@return string
function replicate.encode(outcome)
  return RECORD:pack(outcome.kind, outcome.steps, outcome.text, outcome.repeated and 1 or 0,
    pack_numbers(outcome.contrasts), pack_numbers(outcome.summaries))
end

---@param encoded string
---@return ergodic.CalibrationOutcome
function replicate.decode(encoded)
  local kind, steps, text, repeated, contrasts, summaries = RECORD:unpack(encoded)
  return {
    kind = kind, steps = steps, text = text, repeated = repeated == 1,
    contrasts = unpack_numbers(contrasts), summaries = unpack_numbers(summaries),
  }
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

---Runs a replicate. Call it inside `core.with_streams`.
---@param setup ergodic.Calibration
---@param number integer
---@return ergodic.CalibrationOutcome
function replicate.run(setup, number)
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
  local truth = true_rows[1]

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
    rows[side], problem = evaluate(setup, "the fit", fitted.states, data)
    if problem then
      return { kind = "invalid", steps = steps, text = problem }
    end
  end
  local row = unpack_numbers(setup.statistics:run(core.row_of, state, data))
  return {
    kind = "compared", steps = steps, text = lacking(setup.statistics.names, truth, rows[1][1]),
    repeated = pack_numbers(rows[1][#rows[1]]) == pack_numbers(rows[2][#rows[2]]),
    contrasts = core.calibration_contrasts(truth, rows[1], rows[2]),
    summaries = table.move(row, setup.statistics.plain + 1, #row, 1, {}),
  }
end

return replicate
