-- How the paired method spends a replicate's steps: how many calls, how long, with how many references.

local tables = require "ergodic.base.tables"
local thinning = require "ergodic.expect.mcmc.thinning"

local schedule = {}

-- Some bugs show only deep inside one call, so a few replicates of each batch make long calls.
local BATCH, LONG_PER_BATCH = 30, 5

-- References cost time but no steps, so a replicate with fewer calls has more of them.
local USUAL_CALLS, LEAST_REFERENCES, USUAL_ROWS = 5, 3, 9

-- Left to choose, the test takes more steps than mixing asks for, since some bugs build up slowly.
-- It allows about the same work for any model: steps times the numbers in the state and data.
local WORK, LEAST_STEPS, MOST_STEPS, STEPS_PER_CALL = 2000, 20, 300, 15
local MOST_LAG = 256

---The calls differ in length, so that a periodic kernel is seen to move.
---@param steps integer
---@param calls integer
---@return integer[]
local function split(steps, calls)
  local gaps = {}
  for i = 1, calls do
    gaps[i] = steps * i // calls - steps * (i - 1) // calls
  end
  if gaps[1] > 1 then
    gaps[1], gaps[calls] = gaps[1] - 1, gaps[calls] + 1
  end
  return gaps
end

---@param opts table
---@param gaps integer[]
---@param long_gaps? integer[]
---@return ergodic.Share[]
local function make_shares(opts, gaps, long_gaps)
  local function share(count, own_gaps)
    local references = math.max(LEAST_REFERENCES, USUAL_ROWS - 1 - #own_gaps)
    if not opts.nsteps and #own_gaps > USUAL_CALLS then
      references = #own_gaps
    end
    return {
      count = count,
      plan = { purpose = "paired", gaps = own_gaps, references = references, joint = opts.joint, step_chance = opts.p },
    }
  end
  if not long_gaps then
    return { share(BATCH, gaps) }
  end
  return { share(BATCH - LONG_PER_BATCH, gaps), share(LONG_PER_BATCH, long_gaps) }
end

---@param session ergodic.Session
---@return integer thinning
---@return ergodic.Share[] shares of a batch: the usual replicates, then any long ones
function schedule.for_invariance(session)
  local opts = session.opts
  local steps, calls = opts.thinning, USUAL_CALLS
  if not steps then
    local affordable = (opts.kernel or opts.joint) and 0 or math.min(WORK // session.stats.size, MOST_STEPS)
    steps = math.max(2 * thinning.choose(session, MOST_LAG), affordable, LEAST_STEPS)
    calls = math.max(calls, affordable // STEPS_PER_CALL)
  end
  local long_gaps = steps > 1 and not opts.joint and { steps } or nil
  return steps, make_shares(opts, split(steps, math.min(steps, calls)), long_gaps)
end

---Thinning hides a lack of reversibility, so unless it is given most paths have none.
---@param session ergodic.Session
---@return integer thinning
---@return ergodic.Share[] shares of a batch: the usual replicates, then any long ones
function schedule.for_reversibility(session)
  local opts = session.opts
  local moves = opts.nsteps - 1
  if opts.thinning then
    return opts.thinning, make_shares(opts, tables.repeated(opts.thinning, moves))
  end
  local lag = math.max(thinning.choose(session, MOST_LAG), LEAST_STEPS)
  return lag, make_shares(opts, tables.repeated(1, moves), tables.repeated(lag, moves))
end

return schedule
