-- What printing a fit or its summary shows.

local format = require "ergodic.base.format"

local text = {}

local ESTIMATES = { "mean", "sd", "q05", "q50", "q95" }
local DIAGNOSTICS = {
  { name = "rhat", show = function(rhat) return ("%.3f"):format(rhat) end },
  { name = "ess_bulk", show = format.ess },
  { name = "ess_tail", show = format.ess },
}

---An outlier can make the sd far larger than the body of the draws.
---@param row ergodic.SummaryRow
---@return number?
local function scale_of(row)
  local spread = row.q05 and row.q95 - row.q05
  return spread and spread > 0 and row.sd and math.min(spread, row.sd) or row.sd
end

---The cells of a table of the rows with these names, under a row of headings.
---@param summary table<string, ergodic.SummaryRow>
---@param names string[]
---@param estimates_only? boolean
---@return string[][]
function text.cells(summary, names, estimates_only)
  local diagnostics = estimates_only and {} or DIAGNOSTICS
  local rows = { { "", table.unpack(ESTIMATES) } }
  for _, diagnostic in ipairs(diagnostics) do
    table.insert(rows[1], diagnostic.name)
  end
  for _, name in ipairs(names) do
    local row, cells = summary[name], { format.name(name) }
    for _, field in ipairs(ESTIMATES) do
      cells[#cells + 1] = format.number(row[field], field == "sd" and row.sd or scale_of(row))
    end
    for _, diagnostic in ipairs(diagnostics) do
      local value = row[diagnostic.name]
      cells[#cells + 1] = value and diagnostic.show(value) or "-"
    end
    rows[#rows + 1] = cells
  end
  return rows
end

---@param summary table<string, ergodic.SummaryRow>
---@param names string[]
---@param estimates_only? boolean
---@return string
function text.summary(summary, names, estimates_only)
  return format.columns(text.cells(summary, names, estimates_only))
end

---@param fit ergodic.Fit
---@return string
function text.heading(fit)
  local parts = { ("%s in %s"):format(format.count(fit:size(), "draw"), format.count(#fit.chains, "chain")) }
  if fit.kernel then
    parts[#parts + 1] = format.name(fit.kernel) .. (fit.compiled and ", compiled" or "")
  end
  if fit.acceptance then
    parts[#parts + 1] = ("acceptance %.2f"):format(fit.acceptance)
  end
  if fit.seed then
    parts[#parts + 1] = ("seed %d"):format(fit.seed)
  end
  return table.concat(parts, "; ")
end

---@param verdict ergodic.Verdict
---@return string
function text.verdict(verdict)
  local lines = { format.wrap(verdict.headline) }
  local advice, given = {}, {}
  for _, problem in ipairs(verdict.problems) do
    lines[#lines + 1] = format.wrap("- " .. problem.message)
    advice[#advice + 1] = not given[problem.advice] and problem.advice or nil
    given[problem.advice] = true
  end
  if advice[1] then
    lines[#lines + 1] = format.wrap("What to try: " .. table.concat(advice, " "))
  end
  for _, note in ipairs(verdict.notes) do
    lines[#lines + 1] = format.wrap("Note: " .. note.message)
  end
  return table.concat(lines, "\n")
end

---@param fit ergodic.Fit
---@param whole? boolean show every row
---@return string
function text.fit(fit, whole)
  local lines = { text.heading(fit) }
  if fit:size() > 0 and whole then
    lines[2] = tostring(fit:summary())
  elseif fit:size() > 0 then
    lines[2] = format.abridged(fit.names, function() return fit:worst_first() end,
      function(names) return text.summary(fit:summary(), names) end,
      "The worst %d of %d; print(fit:summary()) shows them all.")
  end
  if fit.why_not_compiled then
    lines[#lines + 1] = format.wrap("Not compiled: " .. format.name(fit.why_not_compiled))
  end
  lines[#lines + 1] = tostring(fit:verdict())
  return table.concat(lines, "\n")
end

return text
