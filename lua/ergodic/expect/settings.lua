-- The options that every test takes.

local core = require "ergodic.core"
local options = require "ergodic.base.options"
local tables = require "ergodic.base.tables"
local workers = require "ergodic.base.workers"

local settings = {}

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
function settings.check(call, given, own_rules)
  local checked = options.check(call, given, tables.merged(RULES, own_rules))
  checked.seed = checked.seed or core.fresh_seed()
  return checked
end

return settings
