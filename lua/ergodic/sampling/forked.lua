-- Runs chains that call Lua in forked workers, which send their draws and state back after each slice.

local errors = require "ergodic.base.errors"
local plain = require "ergodic.base.plain"
local workers = require "ergodic.base.workers"

local forked = {}

---The first of every `stride`th walker, from `first` on, that has not reached step `last`.
---@param walkers ergodic.Walker[]
---@param last integer
---@param first integer
---@param stride integer
---@return integer?
local function unfinished(walkers, last, first, stride)
  for i = first, #walkers, stride do
    if walkers[i].engine:steps() < last then
      return i
    end
  end
end

---@param run ergodic.Run
---@param number integer
---@param last integer
---@return table news
local function slice_in_worker(run, number, last)
  local walker = run.walkers[number]
  walker.engine:forget_draws() -- the parent has them
  run:slice({ walker }, last)
  return {
    number = number,
    engine = walker.engine:save(),
    rows = walker.engine:pack_draws(),
    state = plain.encode(walker.lua_state),
    mismatch = run.mismatch,
  }
end

---@param run ergodic.Run
---@param news table
local function catch_up(run, news)
  local walker = run.walkers[news.number]
  local state = news.state and plain.decode(news.state)
  walker.engine:load(news.engine, news.rows)
  walker.lua_state, walker.state_is_lost, run.mismatch = state, not news.state, news.mismatch
end

---@param run ergodic.Run
---@param last integer
---@param on_slice? function
function forked.advance(run, last, on_slice)
  for _, walker in ipairs(run.walkers) do
    if walker.state_is_lost then
      errors.raise("the chains cannot go on: their states hold functions or metatables, and stayed in the workers")
    end
  end
  local count = math.min(run.workers --[[@as integer]], #run.walkers)
  workers.run({
    workers = count,
    jobs = math.maxinteger,
    work = function(job)
      local number = unfinished(run.walkers, last, (job - 1) % count + 1, count)
      return number and slice_in_worker(run, number, last)
    end,
    take = function(_, news)
      if news then
        catch_up(run, news)
      end
      if on_slice then
        on_slice()
      end
      return run.mismatch ~= nil or not unfinished(run.walkers, last, 1, 1)
    end,
  })
end

return forked
