-- One test's replicates: runs them in batches, here or in workers, and counts what they cost.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local workers = require "ergodic.base.workers"

local session = {}

---@class ergodic.Plan what a replicate does
---@field purpose string names its random streams
---@field gaps integer[] the steps before each state that it visits
---@field references? integer fresh draws after those
---@field joint? boolean new data between any two steps
---@field step_chance? number otherwise a move is a new draw of the data
---@field two_way? boolean the start lies at a random place in the chain

---@class ergodic.Share a plan's part of each batch
---@field plan ergodic.Plan
---@field count integer

---@class ergodic.Session
---@field stats ergodic.Statistics
---@field opts table
---@field stepper string the kernel's name in messages
---@field replicates integer
---@field moved integer replicates in which the state changed
---@field steps integer
---@field fault? { headline: string, statistic: string } an impossible state, which ends the test
local Session = {}
Session.__index = Session

---@param stats ergodic.Statistics with a `step` in its subject
---@param opts table
---@return ergodic.Session
function session.new(stats, opts)
  local stepper = opts.kernel and "the kernel" or "stepMCMC"
  return setmetatable({ stats = stats, opts = opts, stepper = stepper, replicates = 0, moved = 0, steps = 0 }, Session)
end

-- A block, or a fault's headline; the fault's statistic, or ""; replicates; those that moved; steps.
local RECORD = "ssjjj"

---@param fault ergodic.Fault
---@param first integer
---@return string
function Session:pack_fault(fault, first)
  local statistic = self.stats.columns[fault.nan_column] or "state"
  local what = fault.nan_column and ("a state for which %s is NaN"):format(statistic)
    or fault.not_finite ~= fault.not_finite and "a state that holds NaN"
    or ("an infinite state (%s)"):format(errors.describe(fault.not_finite))
  local headline = ("%s returned %s, in replicate %d"):format(self.stepper, what, fault.replicate)
  return RECORD:pack(headline, statistic, fault.replicate - first + 1, 0, fault.steps)
end

---@param shares ergodic.Share[]
---@param first integer the number of the batch's first replicate
---@param last integer that of the last one that is wanted
---@return string
function Session:work(shares, first, last)
  local records = {}
  for i, share in ipairs(shares) do
    local count = math.max(0, math.min(share.count, last - first + 1))
    local block, moved, steps = self.stats:run(core.replicates, share.plan, first, count)
    if not block then
      records[i] = self:pack_fault(moved, first)
      break
    end
    records[i] = RECORD:pack(block, "", count, moved, steps)
    first = first + count
  end
  return table.concat(records)
end

---@param shares ergodic.Share[]
---@param text string
---@return string[]? blocks nil after a fault
function Session:unpack(shares, text)
  local blocks, position = {}, 1
  for i = 1, #shares do
    local statistic, replicates, moved, steps
    blocks[i], statistic, replicates, moved, steps, position = RECORD:unpack(text, position)
    self.replicates, self.moved, self.steps = self.replicates + replicates, self.moved + moved, self.steps + steps
    if statistic ~= "" then
      self.fault = { headline = blocks[i], statistic = statistic }
      return nil
    end
  end
  return blocks
end

---Runs up to `most` more replicates, and hands `take` each batch's blocks, one per share.
---A replicate depends on the seed and its number alone, so the number of workers changes nothing.
---@param shares ergodic.Share[]
---@param most integer
---@param take fun(blocks: string[]): boolean? true stops the run, as a fault does
function Session:run(shares, most, take)
  local batch, done = 0, self.replicates
  for _, share in ipairs(shares) do
    batch = batch + share.count
  end
  workers.run({
    workers = self.opts.workers,
    jobs = (most - 1) // batch + 1,
    work = function(job) return self:work(shares, done + (job - 1) * batch + 1, done + most) end,
    take = function(_, text)
      local blocks = self:unpack(shares, text)
      return not blocks or take(blocks)
    end,
  })
end

---Runs `count` replicates of one plan, `batch` at a time.
---@param plan ergodic.Plan
---@param count integer
---@param batch integer
---@return string[] blocks fewer after a fault
function Session:collect(plan, count, batch)
  local collected = {}
  self:run({ { plan = plan, count = batch } }, count, function(blocks) collected[#collected + 1] = blocks[1] end)
  return collected
end

---In how many replicates the busiest statistic changed; no more than those in which the state did.
---@param book ergodic.core.Book
---@return integer
function Session:informative(book)
  local most = 0
  for feature = 1, self.stats.plain do
    most = math.max(most, book:standing(feature).changes)
  end
  return math.min(most, self.moved)
end

return session
