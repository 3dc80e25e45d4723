-- Shows how far a run has come, on one line of standard error.

local core = require "ergodic.core"

local progress = {}

local STDERR = 2
local QUIET_SECONDS, REDRAW_SECONDS, BAR_WIDTH = 1, 0.2, 30

---@class ergodic.Progress
---@field update? function call it between slices
---@field width? integer of the line on show
---@field on_terminal? boolean
local Progress = {}

---Leaves a terminal's line clear, however the run ended.
---@param self ergodic.Progress
function Progress.__close(self)
  if self.width and self.on_terminal then
    io.stderr:write("\r", (" "):rep(self.width), "\r")
  end
end

---@param seconds number
---@return string
local function duration(seconds)
  if seconds < 100 then
    return ("%.0f s"):format(seconds)
  end
  return seconds < 6000 and ("%.0f min"):format(seconds / 60) or ("%.0f h"):format(seconds / 3600)
end

---@param run ergodic.Run
---@return integer steps over all chains
---@return boolean warming_up
local function survey(run)
  local steps, warming_up = 0, false
  for _, walker in ipairs(run.walkers) do
    local taken = walker.engine:steps()
    steps, warming_up = steps + taken, warming_up or (taken > 0 and taken < run.setup.warmup)
  end
  return steps, warming_up
end

---@param self ergodic.Progress
---@param share number
---@param warming_up boolean
---@param elapsed number
local function draw(self, share, warming_up, elapsed)
  local filled = math.floor(share * BAR_WIDTH)
  local line = ("%-8s [%s%s] %3d%%"):format(warming_up and "warm-up" or "sampling", ("#"):rep(filled),
    ("."):rep(BAR_WIDTH - filled), math.floor(100 * share))
  if share > 0 and share < 1 then
    line = ("%s, about %s left"):format(line, duration(elapsed * (1 - share) / share))
  end
  self.width = math.max(self.width or 0, #line)
  io.stderr:write(self.on_terminal and "\r" .. line .. (" "):rep(self.width - #line) or line .. "\n")
end

---Follows a run on its way to step `last`. Keep the result in a to-be-closed variable.
---@param wanted? boolean|fun(done: integer, total: integer) nil shows long runs on a terminal
---@param run ergodic.Run
---@param last integer
---@return ergodic.Progress?
function progress.new(wanted, run, last)
  local on_terminal = wanted ~= false and core.terminal_columns(STDERR) ~= nil
  if wanted == false or (type(wanted) ~= "function" and not (io and (wanted or on_terminal))) then
    return nil
  end
  local self = setmetatable({ on_terminal = on_terminal }, Progress)
  local before, began = survey(run), core.wall_seconds()
  local total, due = math.max(1, last * #run.walkers - before), wanted and 0 or QUIET_SECONDS
  function self.update()
    local steps, warming_up = survey(run)
    local elapsed = core.wall_seconds() - began
    if type(wanted) == "function" then
      wanted(steps - before, total)
    elseif elapsed >= due or (wanted and steps - before == total) then
      -- A log file gets ever fewer lines.
      due = on_terminal and elapsed + REDRAW_SECONDS or 1.25 * elapsed + QUIET_SECONDS
      draw(self, (steps - before) / total, warming_up, elapsed)
    end
  end
  return self
end

return progress
