-- The tests of Gandy and Scott (2020): two samples for invariance, ranks for reversibility.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local sequential = require "ergodic.expect.sequential"
local tables = require "ergodic.base.tables"
local thinning = require "ergodic.expect.mcmc.thinning"

local published = {}

local BATCH = 100
local MOST_LAG = 1024
local MOST_NUMBERS = 1 << 26

-- The shift, in standard errors, that the rule catches about 80% of the time.
local USUALLY_CAUGHT = 3

---@param opts table
---@param steps integer
---@param reversible boolean
---@return ergodic.ReplicatePlan
local function make_plan(opts, steps, reversible)
  if not reversible then
    return { purpose = "two samples", gaps = { steps }, references = 1, joint = opts.joint }
  end
  return { purpose = "ranks", gaps = tables.repeated(steps, opts.nsteps - 1), two_way = true, step_chance = opts.p }
end

---A look is held in memory whole.
---@param session ergodic.Session
---@param rows integer per replicate
local function check_size(session, rows)
  local stats, opts = session.stats, session.opts
  local width = math.max(#stats.list, #stats.columns)
  local numbers = opts.n * (opts.maxseqsteps > 1 and opts.incn or 1) * rows * width
  if numbers > MOST_NUMBERS then
    errors.raise("%s: a look would hold %.3g numbers, and the limit is %d; lower n, or use the default method",
      stats.call, numbers, MOST_NUMBERS)
  end
end

---@param session ergodic.Session
---@param plan ergodic.ReplicatePlan
---@param book ergodic.core.Book gains every block
---@return ergodic.SequentialOutcome
local function look_until_decided(session, plan, book)
  local opts, features = session.opts, session.stats.features
  local function draw(n)
    local blocks = session:collect(plan, n, BATCH)
    for _, block in ipairs(blocks) do
      book:add(block, plan)
    end
    return blocks
  end

  local outcome = sequential.run(opts, function(n, stage)
    local block = table.concat(draw(n))
    if session.fault then
      return { 0 }
    end
    core.switch_streams(opts.seed, "ties", stage)
    return plan.two_way and features:rank_p_values(block, plan) or features:ks_p_values(block, plan)
  end)
  -- The rule's later thresholds rest on its stopping now, so these looks are only for a sign of life.
  for _ = outcome.stages + 1, opts.maxseqsteps do
    if outcome.failed or session.fault or session:informative(book) > 0 then
      break
    end
    draw(math.ceil(opts.n * opts.incn))
  end
  return outcome
end

---@param session ergodic.Session
---@param reversible boolean
---@return ergodic.MethodFinding?
function published.run(session, reversible)
  local opts, features = session.opts, session.stats.features
  check_size(session, reversible and opts.nsteps or 3)
  local steps = opts.thinning or thinning.choose(session, MOST_LAG)
  if session.fault then
    return nil
  end
  local plan = make_plan(opts, steps, reversible)
  local book = core.book(features, 0.5) -- only to describe what is seen

  local outcome = look_until_decided(session, plan, book)
  return {
    failed = outcome.failed,
    p_value = outcome.p_value,
    thinning = steps,
    books = { book },
    worst = outcome.worst,
    sensitivity = USUALLY_CAUGHT / math.sqrt(opts.n),
    least_shift = USUALLY_CAUGHT * math.sqrt(2 / opts.n),
  }
end

return published
