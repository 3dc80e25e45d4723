-- One test's replicates: runs them in batches, here or in workers, and counts what they cost.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local workers = require "ergodic.base.workers"

local session = {}

---@class ergodic.ReplicatePlan what a replicate does
---@field purpose string names its random streams
---@field gaps integer[] the steps before each state that it visits
---@field references? integer fresh draws after those
---@field joint? boolean new data between any two steps
---@field step_chance? number otherwise a move is a new draw of the data
---@field two_way? boolean the start lies at a random place in the chain

---@class ergodic.Share a plan's part of each batch
---@field plan ergodic.ReplicatePlan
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

---@class ergodic.Batch
---@field blocks string[] one for each share, unless there is a fault
---@field fault? { headline: string, statistic: string }
---@field replicates integer
---@field moved integer
---@field steps integer

---@param fault ergodic.Fault
---@return { headline: string, statistic: string }
function Session:describe(fault)
  local statistic = self.stats.columns[fault.nan_column] or "state"
  local what = ("an infinite state (%s)"):format(errors.describe(fault.not_finite))
  if fault.nan_column then
    what = ("a state for which %s is NaN"):format(statistic)
  elseif fault.not_finite ~= fault.not_finite then
    what = "a state that holds NaN"
  end
  local headline = ("%s returned %s, in replicate %d"):format(self.stepper, what, fault.replicate)
  return { headline = headline, statistic = statistic }
end

---@param shares ergodic.Share[]
---@param first integer the number of the batch's first replicate
---@param last integer that of the last one that is wanted
---@return ergodic.Batch
function Session:work(shares, first, last)
  local batch = { blocks = {}, replicates = 0, moved = 0, steps = 0 }
  for i, share in ipairs(shares) do
    local start = first + batch.replicates
    local count = math.max(0, math.min(share.count, last - start + 1))
    local block, moved, steps = self.stats:run(core.replicates, share.plan, start, count)
    if not block then
      local fault = moved --[[@as ergodic.Fault]]
      batch.fault = self:describe(fault)
      batch.replicates, batch.steps = fault.replicate - first + 1, batch.steps + fault.steps
      break
    end
    batch.blocks[i] = block
    batch.replicates, batch.moved, batch.steps = batch.replicates + count, batch.moved + moved, batch.steps + steps
  end
  return batch
end

---@param batch ergodic.Batch
function Session:count(batch)
  self.replicates = self.replicates + batch.replicates
  self.moved = self.moved + batch.moved
  self.steps = self.steps + batch.steps
  self.fault = self.fault or batch.fault
end

---Runs up to `most` more replicates, and hands `take` each batch's blocks, one per share.
---A replicate depends on the seed and its number alone, so the number of workers changes nothing.
---@param shares ergodic.Share[]
---@param most integer
---@param take fun(blocks: string[]): boolean? true stops the run, as a fault does
function Session:run(shares, most, take)
  local size, done = 0, self.replicates
  for _, share in ipairs(shares) do
    size = size + share.count
  end
  workers.run({
    workers = self.opts.workers,
    jobs = (most - 1) // size + 1,
    work = function(job) return self:work(shares, done + (job - 1) * size + 1, done + most) end,
    take = function(_, batch)
      self:count(batch)
      return batch.fault ~= nil or take(batch.blocks)
    end,
  })
end

---Runs `count` replicates of one plan, `batch` at a time.
---@param plan ergodic.ReplicatePlan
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
