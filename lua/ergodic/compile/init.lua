-- Compiles a Lua log density: records it, checks the recording against the closure, and keeps one
-- compiled path for each way that its comparisons come out.

local agreement = require "ergodic.compile.agreement"
local core = require "ergodic.core"
local guard = require "ergodic.base.guard"
local jumps = require "ergodic.compile.jumps"

local compile = {}

local MOST_PATHS = 64
local MOST_PATHS_AT_PROBES = 4
local MOST_BRANCHES = 6 -- each can double the number of paths

---@class ergodic.Recording
---@field path ergodic.Path
---@field guards integer the conditions under which the path holds
---@field comparisons integer those of them that come from < and <=
---@field roundings integer calls of math.floor and its kin on parameters
---@field branches integer calls of mc.if_less on parameters
---@field has_walls boolean
---@field instructions integer
---@field guard_position string "file:line: "

---@class ergodic.Path
---@field holds fun(self: ergodic.Path, x: number[]): boolean
---@field value fun(self: ergodic.Path, x: number[]): number
---@field gradient fun(self: ergodic.Path, x: number[], most_lanes?: integer): number, number[]
---@field branches fun(self: ergodic.Path, x: number[]): number
---@field target fun(self: ergodic.Path, find: function): userdata

---@class ergodic.Compiled
---@field f fun(x: any[]): any
---@field discrete table<integer, true>
---@field discrete_count integer
---@field paths ergodic.Path[]
---@field best number the highest log density seen
---@field position string "file:line: "
---@field guard_position string likewise
---@field recordings integer how many paths it has tried to record
---@field start number[] a point of finite density
---@field has_switches boolean it has guards, or calls mc.if_less
---@field has_walls boolean it may reject points inside the constraints
---@field jumps boolean between probes
local Compiled = {}
Compiled.__index = Compiled

---The closure's value, or nil where it raises.
---@param x number[]
---@return number?
function Compiled:try(x)
  local value = guard.attempt(core.call_density, self.f, x)
  if type(value) ~= "number" then
    return nil
  end
  self.best = agreement.is_finite(value) and math.max(self.best, value) or self.best
  return value
end

---@param x number[]
---@return ergodic.Path?
function Compiled:known_path(x)
  for _, path in ipairs(self.paths) do
    if path:holds(x) then
      return path
    end
  end
  return nil
end

---@param closure number?
---@param compiled number
---@return string
function Compiled:mismatch(closure, compiled)
  return ("%sthe density gave %s where its recording gave %.10g; it may keep state between calls, "
    .. "use a parameter as a table key, or lose digits to rounding")
    :format(self.position, closure and ("%.10g"):format(closure) or "an error", compiled)
end

---@return string
function Compiled:too_many_branches()
  return self.guard_position .. "the density branches on its parameters in too many ways; mc.if_less, math.min, "
    .. "math.max and math.abs record without branching"
end

---Records the path through x, where the closure gives `value`.
---@param x number[]
---@param value number
---@return ergodic.Recording? recording
---@return string? why_not
function Compiled:add_path(x, value)
  self.recordings = self.recordings + 1
  local recording, why_not, raised = core.record_path(self.f, x, self.discrete)
  if raised and core.record_path(self.f, x, self.discrete) then
    error(why_not, 0) -- it did not come again, so stand-ins were not its cause
  elseif raised then
    return nil, tostring(why_not) .. " (the density does this only with stand-ins for numbers)"
  elseif not recording then
    return nil, why_not
  end
  self.guard_position = recording.guard_position
  if not agreement.close(value, recording.path:value(x), self.best) then
    return nil, self:mismatch(value, recording.path:value(x))
  elseif not recording.path:holds(x) then
    return nil, recording.guard_position .. "the density has a comparison that rounding decides"
  end
  if #self.paths == MOST_PATHS then
    table.remove(self.paths, 2)
  end
  table.insert(self.paths, recording.path)
  return recording
end

---What a target asks when its path stops holding: another path, or else the closure's value. The
---answer depends on x alone, never on what is cached, so that runs repeat bit for bit.
---@param x number[]
---@return ergodic.Path|number
function Compiled:find(x)
  local path = self:known_path(x)
  if path then
    return path
  end
  local value = core.call_density(self.f, x)
  if type(value) ~= "number" then
    error(("%sthe density returned %s, not a number"):format(self.position, type(value)), 0)
  end
  local recording = agreement.is_finite(value) and self:add_path(x, value)
  return recording and recording.path or value
end

---A target for one chain.
---@return userdata
function Compiled:target()
  return self.paths[1]:target(function(x) return self:find(x) end)
end

---@param x number[]
---@param value number? the closure's
---@param is_probe? boolean
---@return string? why_not
function Compiled:check(x, value, is_probe)
  local path = self:known_path(x)
  local compiled = path and path:value(x)
  if not compiled or agreement.close(value or -math.huge, compiled, self.best) then
    return nil
  elseif is_probe and agreement.may_have_underflowed(value, compiled) then
    return nil
  end
  return self:mismatch(value, compiled)
end

---Audits the compiled density at x.
---@param x number[]
---@return boolean agrees
---@return string? why_not
function Compiled:agrees(x)
  local why_not = self:check(x, self:try(x))
  return why_not == nil, why_not
end

---Any number of checks of the support share one path, since their other side has no density. So
---turn a sample of the comparisons round, and count those that lead somewhere.
---@param x number[]
---@param recording ergodic.Recording
---@return boolean
function Compiled:has_many_branches(x, recording)
  if recording.roundings + recording.comparisons <= MOST_BRANCHES then
    return false
  end
  local real, patience = recording.roundings, 4 * recording.instructions + 10000
  for i = 0, MOST_BRANCHES do
    local flipped = 1 + i * (recording.comparisons - 1) // MOST_BRANCHES
    if real <= 1 and agreement.is_finite(core.record_flipped(self.f, x, self.discrete, flipped, patience)) then
      real = real + 1
    end
  end
  return real > 1
end

---@param probes number[][]
---@param values (number?)[]
---@return string? why_not
function Compiled:cover(probes, values)
  local finite = {}
  for i, x in ipairs(probes) do
    if agreement.is_finite(values[i]) then
      table.insert(finite, x)
      if not self:known_path(x) then
        local recording, why_not = self:add_path(x, values[i])
        if not recording then
          return why_not
        end
        local too_many = #self.paths > MOST_PATHS_AT_PROBES and self.discrete_count == 0
        if too_many or self:has_many_branches(x, recording) then
          return self:too_many_branches()
        end
        self.has_walls = self.has_walls or recording.has_walls
        self.has_switches = self.has_switches or recording.guards > self.discrete_count or recording.branches > 0
      end
    end
  end
  self.start, self.has_walls = finite[1], self.has_walls or #finite < #probes
  self.jumps = self.has_switches and jumps.found(self, finite)
  return #finite == 0 and "the density is not finite at any starting point" or nil
end

---@param f fun(x: any[]): any takes a flat array of numbers or of stand-ins for them
---@param probes number[][] scattered points, at which the recording must match the closure
---@param settings? { discrete?: table<integer, true>, position?: string } `position` is "file:line"
---@return ergodic.Compiled? compiled
---@return string? why_not
function compile.density(f, probes, settings)
  settings = settings or {}
  local self = setmetatable({
    f = f,
    position = settings.position and settings.position .. ": " or "",
    discrete = settings.discrete or {},
    discrete_count = 0,
    paths = {},
    best = -math.huge,
    recordings = 0,
    has_switches = false,
    has_walls = false,
  }, Compiled)
  for _ in pairs(self.discrete) do
    self.discrete_count = self.discrete_count + 1
  end

  -- Calls before the recording let the density fill its caches; the call after it shows whether it
  -- has kept anything.
  local values = {}
  for i, x in ipairs(probes) do
    values[i] = self:try(x)
  end
  local why_not = self:cover(probes, values)
  values[#probes] = self:try(probes[#probes])
  for i, x in ipairs(probes) do
    why_not = why_not or self:check(x, values[i], true)
  end
  if why_not then
    return nil, why_not
  end
  return self
end

return compile
