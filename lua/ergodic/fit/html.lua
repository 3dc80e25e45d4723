-- A fit as one self-contained HTML page: the verdict, the summary, then each name's pictures.

local assets = require "ergodic.fit.html.assets"
local colours = require "ergodic.plot.colours"
local disk = require "ergodic.base.disk"
local format = require "ergodic.base.format"
local marginal = require "ergodic.plot.marginal"
local options = require "ergodic.base.options"
local svg = require "ergodic.plot.svg"
local text = require "ergodic.fit.text"

local html = {}

local CALL = "fit:report"
local MOST_PICTURED = 200
local TRACE_PARTS = 320 -- shared among the chains, so that the page's size does not depend on the run's

local PAGE = [[
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
%s</style>
</head>
<body>
%s
<h2>Summary, worst first</h2>
<input type="search" placeholder="Filter by name" aria-label="Filter by name" hidden>
<div class="scroll">%s</div>
<h2>Traces, histograms and ranks</h2>
%s
<script>
%s</script>
</body>
</html>
]]

---@param words string
---@return string
local function safe(words)
  return svg.escape(format.name(words))
end

---@param fit ergodic.Fit
---@return string
local function verdict_block(fit)
  local verdict, items = fit:verdict(), {}
  for _, problem in ipairs(verdict.problems) do
    items[#items + 1] = ("<li><b>%s</b> %s</li>"):format(safe(problem.message), safe(problem.advice))
  end
  for _, note in ipairs(verdict.notes) do
    items[#items + 1] = ("<li>Note: %s</li>"):format(safe(note.message))
  end
  if fit.why_not_compiled then
    items[#items + 1] = ("<li>Not compiled: %s</li>"):format(safe(fit.why_not_compiled))
  end
  return ('<header class="%s"><h1>%s</h1>%s<p>%s</p></header>'):format(
    verdict.converged and "converged" or "", safe(verdict.headline),
    items[1] and "<ul>" .. table.concat(items) .. "</ul>" or "", safe(text.heading(fit)))
end

---The attribute that marks each name with a problem.
---@param fit ergodic.Fit
---@return table<string, string>
local function flags_of(fit)
  local flags = {}
  for _, problem in ipairs(fit:verdict().problems) do
    for _, name in ipairs(problem.names or {}) do
      flags[name] = ' class="flagged"'
    end
  end
  return flags
end

---@param fit ergodic.Fit
---@param names string[]
---@param flags table<string, string>
---@return string
local function summary_table(fit, names, flags)
  local rows, lines = text.cells(fit:summary(), names), {}
  for index, name in ipairs(names) do
    local label = index <= MOST_PICTURED and ('<a href="#p%d">%s</a>'):format(index, safe(name)) or safe(name)
    lines[index] = ("<tr%s><td>%s<td>%s"):format(flags[name] or "", label, table.concat(rows[index + 1], "<td>", 2))
  end
  return ("<table><thead><tr><th><button>name</button><th><button>%s</button></thead><tbody>\n%s\n</tbody></table>")
    :format(table.concat(rows[1], "</button><th><button>", 2), table.concat(lines, "\n"))
end

---@param fit ergodic.Fit
---@return string
local function key_to_pictures(fit)
  local chains = {}
  for index = 1, #fit.chains <= marginal.CHAINS_IN_KEY and #fit.chains or 0 do
    local colour = colours.series(index).rgb
    chains[index] = ('<span style="color:#%s">■</span> chain %d'):format(colour, fit.chains[index].id)
  end
  return ("<p>%s</p><p>Chains that agree overlap in the trace, and stay near 1 at every rank.%s%s</p>"):format(
    table.concat(chains, " &nbsp; "),
    fit:prior() and " The line over a histogram is the prior." or "",
    #fit.names > MOST_PICTURED and (" Only the worst %d names have pictures."):format(MOST_PICTURED) or "")
end

---@param fit ergodic.Fit
---@param names string[]
---@param flags table<string, string>
---@return string
local function pictures(fit, names, flags)
  local sections = { key_to_pictures(fit) }
  for index = 1, math.min(#names, MOST_PICTURED) do
    local name = names[index]
    local draws = marginal.of(fit, name)
    sections[index + 1] = ('<section id="p%d"%s><h3>%s</h3><div>%s%s%s</div></section>'):format(
      index, flags[name] or "", safe(name),
      svg.render(marginal.trace(draws, math.max(10, TRACE_PARTS // #fit.chains)), "trace"),
      svg.render(marginal.histogram(draws), "histogram"),
      svg.render(marginal.rank(draws), "ranks"))
  end
  return table.concat(sections, "\n")
end

---What `fit:report` does.
---@param fit ergodic.Fit
---@param path string
---@return string path
function html.write(fit, path)
  options.check_value(CALL, "the path", path, options.path)
  local names, flags = fit:worst_first(), flags_of(fit)
  disk.write(CALL, path, PAGE:format(safe(fit:verdict().headline), assets.style, verdict_block(fit),
    summary_table(fit, names, flags), pictures(fit, names, flags), assets.script))
  return path
end

return html
