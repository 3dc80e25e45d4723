-- What every test shares: the common options and the published sequential rule.

local core = require "ergodic.core"
local options = require "ergodic.base.options"
local tables = require "ergodic.base.tables"
local workers = require "ergodic.base.workers"

local common = {}

local RULES = {
  level = options.between(0, 1, 1e-5),
  n = options.whole(1, 100000000, 1000),
  maxseqsteps = options.whole(1, 30, 7),
  incn = options.within(1, 1000, 4),
  seed = options.seed,
  workers = workers.rule,
}

---Checks a test's options, and takes a seed from the current stream if none is given.
---@param call string the public function, such as "mc.expect_mcmc"
---@param given any the user's table, or nil
---@param own_rules? table<string, ergodic.Rule> they override the common ones
---@return table<string, any>
function common.check(call, given, own_rules)
  local checked = options.check(call, given, tables.merged(RULES, own_rules))
  checked.seed = checked.seed or core.fresh_seed()
  return checked
end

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

---Runs Gandy and Scott's sequential rule. A look that returns no p-value decides nothing, and does
---not earn the next look a higher threshold. P-values must be valid given that a look returns them.
---@param opts table checked common options
---@param look fun(n: integer, stage: integer): number[] the p-values of n fresh samples
---@return ergodic.SequentialOutcome
function common.sequential(opts, look)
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

return common
