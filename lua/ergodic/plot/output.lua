-- Sends a figure to a file or to the terminal.

local disk = require "ergodic.base.disk"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local screen = require "ergodic.base.screen"

local output = {}

local MOST_CHARACTERS = 1000

local last_shown

---The options of every picture.
output.rules = {
  file = options.typed("string"),
  title = options.typed("string"),
  width = options.whole(1, 10000),
  height = options.whole(1, 10000),
  print = options.typed("boolean", true),
}

---@param call string
---@param figure ergodic.Figure
---@return string path
local function save(call, figure, settings)
  local gnuplot = require "ergodic.plot.gnuplot"
  local kind = (settings.file:match("%.(%a+)$") or ""):lower()
  if not gnuplot.terminals[kind] then
    errors.raise("%s: file must end in .png, .svg or .pdf, got %s", call, errors.describe(settings.file))
  end
  disk.write(call, settings.file, gnuplot.render(call, figure, kind, settings))
  return settings.file
end

---@param call string
---@param figure ergodic.Figure
---@param settings table
---@return string # the path, or the picture as text
function output.deliver(call, figure, settings)
  local lone = #figure.panels == 1 and figure.panels[1]
  if lone then
    lone.title = settings.title or lone.title
  else
    figure.title = settings.title or figure.title
  end
  if settings.file then
    return save(call, figure, settings)
  elseif math.max(settings.width or 0, settings.height or 0) > MOST_CHARACTERS then
    errors.raise("%s: without a file, width and height are in characters, up to %d", call, MOST_CHARACTERS)
  end
  local coloured = settings.print and screen.is_terminal() and not (os and os.getenv("NO_COLOR"))
  local text = require("ergodic.plot.terminal").render(figure, settings, coloured)
  if settings.print then
    print(text)
    last_shown = text
  end
  return text
end

---Whether a value is the picture that was printed last, which the prompt need not print again. True only once.
---@param value any
---@return boolean
function output.has_just_shown(value)
  local shown = last_shown ~= nil and value == last_shown
  last_shown = nil
  return shown
end

return output
