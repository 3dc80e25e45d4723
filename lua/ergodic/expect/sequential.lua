-- Gandy and Scott's sequential rule, for looks at fresh samples.

local core = require "ergodic.core"

local sequential = {}

---@param p_values number[]
---@return integer? index nil if there are none
local function smallest(p_values)
  local best = nil
  for index, p_value in ipairs(p_values) do
    if not best or p_value < p_values[best] then
      best = index
    end
  end
  return best
end

---@class ergodic.SequentialOutcome
---@field failed boolean
---@field p_value number the last look's smallest p-value, times their number
---@field worst? integer the index of that p-value
---@field replicates integer
---@field stages integer

---Runs the rule. A look that returns no p-value decides nothing, and does
---not earn the next look a higher threshold. P-values must be valid given that a look returns them.
---@param opts table checked common options
---@param look fun(n: integer, stage: integer): number[] the p-values of n fresh samples
---@return ergodic.SequentialOutcome
function sequential.run(opts, look)
  local outcome = { failed = false, p_value = 1, replicates = 0, stages = 0 }
  local decisions = 0
  for stage = 1, opts.maxseqsteps do
    local n = stage == 1 and opts.n or math.ceil(opts.n * opts.incn)
    local p_values = look(n, stage)
    outcome.replicates, outcome.stages = outcome.replicates + n, stage
    local worst = smallest(p_values)
    if worst then
      local adjusted = #p_values * p_values[worst]
      decisions = decisions + 1
      local decision = core.sequential_decision(opts.level, opts.maxseqsteps, decisions, adjusted)
      outcome.worst, outcome.p_value, outcome.failed = worst, math.min(1, adjusted), decision == "fail"
      if decision ~= "continue" then
        break
      end
    end
  end
  return outcome
end

return sequential
