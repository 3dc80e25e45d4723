-- What a test returns, and how it becomes a failure.

local errors = require "ergodic.base.errors"
local format = require "ergodic.base.format"

local report = {}

---@class ergodic.Report
---@field verdict "pass"|"fail"|"untested"
---@field ok boolean true for a pass only
---@field statistic? string the name of the worst statistic
---@field p_value? number
---@field replicates integer
---@field steps integer kernel steps in all
---@field seed integer replays the test
---@field level? number the bound on the chance of a wrong fail
---@field title string which test this was
---@field headline string the finding, in one line
---@field details string[] further lines of the message
local Report = { __name = "ergodic.Report" }

---@param self ergodic.Report
---@return string
local function footer(self)
  local parts = { format.count(self.replicates, "replicate") }
  if self.steps > 0 then
    parts[#parts + 1] = ("%d steps"):format(self.steps)
  end
  if self.p_value then
    parts[#parts + 1] = ("p = %.2g"):format(self.p_value)
  end
  if self.level then
    parts[#parts + 1] = ("level %g"):format(self.level)
  end
  return ("%s; replay with seed = %d"):format(table.concat(parts, ", "), self.seed)
end

---@return string
function Report:__tostring()
  local lines = { ("%s  %s: %s"):format(self.verdict:upper(), self.title, self.headline) }
  for _, line in ipairs(self.details) do
    lines[#lines + 1] = line == "" and "" or "  " .. line
  end
  lines[#lines + 1] = "  " .. footer(self)
  return table.concat(lines, "\n")
end

---Makes `fields` a report.
---@param fields table
---@return ergodic.Report
function report.new(fields)
  fields.ok = fields.verdict == "pass"
  fields.steps = fields.steps or 0
  fields.details = fields.details or {}
  return setmetatable(fields, Report)
end

---Returns a report that passed, and raises any other at the user's line.
---@param result ergodic.Report
---@return ergodic.Report
function report.expect(result)
  if result.ok then
    return result
  end
  local level = errors.user_frame()
  -- busted counts what luassert raises as a failure, and anything else as an error.
  local luassert = package and package.loaded.luassert
  if luassert then
    luassert(false, tostring(result), luassert:level(level))
  end
  error(tostring(result), level)
end

return report
