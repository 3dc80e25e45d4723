-- When a compiled log density and its closure count as equal.

local agreement = {}

-- Rounding in ordinary closures, such as a Kalman filter with a diffuse start, reaches 1e-4.
local ABSOLUTE, RELATIVE = 2e-4, 1e-11

-- A point this far below the best one known has no weight in the posterior. There, ill-conditioned
-- closures may lose digits, and further down one side may underflow before the other.
local FAR, FAR_SHARE, UNDERFLOW = 50, 1e-3, 700

---NaN and minus infinity both reject a point.
---@param value number
---@return number
local function rejecting(value)
  return value ~= value and -math.huge or value
end

---@param a number
---@param b number
---@param best number the highest log density seen anywhere
---@return boolean
function agreement.close(a, b, best)
  a, b = rejecting(a), rejecting(b)
  local higher = math.max(a, b)
  if a == b or higher == math.huge then
    return a == b
  end
  local drop = best - higher
  if math.min(a, b) == -math.huge then
    return drop > UNDERFLOW
  end
  return math.abs(a - b) <= ABSOLUTE + RELATIVE * math.abs(higher) + FAR_SHARE * math.max(0, drop - FAR)
end

---A closure that passes exp(-800) to a density rejects the point, where the graph may keep the
---logarithm. If such points have any weight, the chains go there and the audit finds out.
---@param closure number?
---@param compiled number
---@return boolean
function agreement.may_have_underflowed(closure, compiled)
  return closure ~= nil and rejecting(closure) == -math.huge and compiled < -UNDERFLOW
end

---@param value number?
---@return boolean
function agreement.is_finite(value)
  return value ~= nil and value > -math.huge and value < math.huge
end

return agreement
