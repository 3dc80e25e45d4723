-- Finds out whether a density with branches jumps where they switch.

local agreement = require "ergodic.compile.agreement"

local jumps = {}

local HALVINGS = 50

---@param from number[]
---@param to number[]
---@param share number
---@param discrete table<integer, true>
---@return number[]
local function between(from, to, share, discrete)
  local x = {}
  for i = 1, #from do
    x[i] = discrete[i] and from[i] or from[i] + share * (to[i] - from[i])
  end
  return x
end

---Closes in on a switch between two points, and compares the density on its two sides. The step
---beside it, of the same length, shows how much change is mere steepness.
---@param density ergodic.Compiled
---@param path ergodic.Path one that holds at `from`
---@param from number[]
---@param to number[]
---@return boolean
local function jumps_between(density, path, from, to)
  local branches = path:branches(from)
  local function has_switched(share)
    local x = between(from, to, share, density.discrete)
    return not path:holds(x) or path:branches(x) ~= branches
  end
  local function value(share)
    return density:try(between(from, to, share, density.discrete))
  end

  if not has_switched(1) then
    return false
  end
  local near, far = 0, 1
  for _ = 1, HALVINGS do
    local middle = (near + far) / 2
    if has_switched(middle) then
      far = middle
    else
      near = middle
    end
  end
  local step = 1e-9 * far + (far - near)
  local inner, before, after = value(math.max(0, near - step)), value(near), value(math.min(1, near + step))
  if not (agreement.is_finite(inner) and agreement.is_finite(before) and agreement.is_finite(after)) then
    return false
  end
  return math.abs(after - before) > 1e-2 + 100 * math.abs(before - inner) + 1e-10 * math.abs(before)
end

---@param density ergodic.Compiled
---@param points number[][] where the density is finite
---@return boolean
function jumps.found(density, points)
  for i, from in ipairs(points) do
    local path = density:known_path(from)
    if path and jumps_between(density, path, from, points[i % #points + 1]) then
      return true
    end
  end
  return false
end

return jumps
