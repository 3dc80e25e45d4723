-- Extra recordings, each bent in one way, that reveal what an ordinary recording cannot see.

local agreement = require "ergodic.compile.agreement"
local core = require "ergodic.core"

local trials = {}

-- Each branch can double the number of paths.
local MOST_BRANCHES = 6

---@class ergodic.Recording
---@field path ergodic.Path
---@field guards integer the conditions under which the path holds
---@field comparisons integer those of them that the density itself tested
---@field branches integer calls of mc.if_less on parameters
---@field clamp_trials integer
---@field ticks integer thousands of Lua instructions
---@field guard_position string? "file:line: "
---@field clamp_position string

---@param density ergodic.Compiled
---@param x number[]
---@param recording ergodic.Recording
---@param trial table
---@return number? value nil if the run failed
local function run(density, x, recording, trial)
  trial.most_ticks = 4 * recording.ticks + 10
  return core.record_trial(density.f, x, density.discrete, trial)
end

---`math.max(0, x) == 0` and `t[math.min(x, 1)]` reach no metamethod. So make every clamp return its
---constant, once as a number and once as a stand-in: the results differ if the density can tell.
---@param density ergodic.Compiled
---@param x number[]
---@param recording ergodic.Recording
---@return boolean
function trials.inspects_clamps(density, x, recording)
  for kind = 1, recording.clamp_trials do
    local plain = run(density, x, recording, { clamps = kind })
    local hidden = run(density, x, recording, { clamps = kind, hide_constants = true })
    if (plain == nil) ~= (hidden == nil) or plain and hidden and not agreement.close(plain, hidden, -math.huge) then
      return true
    end
  end
  return false
end

---Any number of checks of the support share one path, since their other side has no density. So
---turn a sample of the comparisons round, and count those that lead somewhere.
---@param density ergodic.Compiled
---@param x number[]
---@param recording ergodic.Recording
---@return boolean
function trials.has_many_branches(density, x, recording)
  local roundings = (recording.guards - recording.comparisons) // 2 - density.discrete_count
  if roundings + recording.comparisons <= MOST_BRANCHES then
    return false
  end
  local real = roundings
  for i = 0, MOST_BRANCHES do
    if real > 1 then
      break
    end
    local flipped = 1 + i * (recording.comparisons - 1) // MOST_BRANCHES
    if agreement.is_finite(run(density, x, recording, { flipped_guard = flipped })) then
      real = real + 1
    end
  end
  return real > 1
end

return trials
