-- Numbered jobs, done in this process or in forked ones, and taken in order either way.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local plain = require "ergodic.base.plain"

local workers = {}

workers.rule = options.whole(1, 256)

---@class ergodic.Jobs
---@field workers? integer processes; with nil or 1 nothing forks
---@field jobs integer
---@field work fun(job: integer): any returns plain data
---@field take fun(job: integer, result: any): boolean? true stops the run

---@param plan ergodic.Jobs
---@param count integer
local function run_forked(plan, count)
  local pool <close> = core.fork_workers(count, plan.jobs, function(job)
    return assert(plain.encode(plan.work(job)))
  end)
  for job = 1, plan.jobs do
    local worker = (job - 1) % count + 1
    local outcome, text = pool:receive(worker)
    if outcome == "error" then
      error(text, 0)
    elseif outcome == "death" then
      errors.raise("worker %d of %d died before it finished: %s", worker, count, text)
    elseif plan.take(job, plain.decode(text)) then
      return
    end
  end
end

---Calls `take(job, work(job))` for each job in order. Worker w of n does jobs w, w + n, and so on.
---An error in `work` is raised here when that job's turn comes. No process outlives the call.
---@param plan ergodic.Jobs
function workers.run(plan)
  local count = math.min(plan.workers or 1, plan.jobs)
  if count > 1 then
    return run_forked(plan, count)
  end
  for job = 1, plan.jobs do
    if plan.take(job, plan.work(job)) then
      return
    end
  end
end

return workers
