-- Runs chains that call Lua in forked workers, which send their draws and state back in rounds.

local errors = require "ergodic.errors"
local plain = require "ergodic.sampling.plain"
local workers = require "ergodic.workers"

local forked = {}

local ROUNDS = 20

---@param run ergodic.Run
---@param walker ergodic.Walker
---@param last integer
---@return table
local function advance_in_worker(run, walker, last)
  local rows = walker.draws:rows()
  run:advance_together({ walker }, last)
  return { engine = walker.engine:save(), rows = walker.engine:rows_from(rows), state = plain.encode(walker.lua_state) }
end

---@param walker ergodic.Walker
---@param news table
local function catch_up(walker, news)
  walker.engine:load(news.engine)
  walker.engine:append_rows(news.rows)
  walker.state_is_lost = not news.state
  walker.lua_state = news.state and plain.decode(news.state)
end

---@param run ergodic.Run
---@param last integer
---@param on_round? function
function forked.advance(run, last, on_round)
  local walkers, first = run.walkers, last
  for _, walker in ipairs(walkers) do
    first = math.min(first, walker.engine:steps())
    if walker.state_is_lost then
      errors.raise("the chains cannot go on: their states hold functions or metatables, and stayed in the workers")
    end
  end
  local count = math.min(run.workers --[[@as integer]], #walkers)
  workers.run({
    workers = count,
    jobs = count * ROUNDS,
    work = function(job)
      local round, news = (job - 1) // count + 1, {}
      for i = (job - 1) % count + 1, #walkers, count do
        news[i] = advance_in_worker(run, walkers[i], first + (last - first) * round // ROUNDS)
      end
      return plain.encode({ walkers = news, mismatch = run.mismatch }) --[[@as string]]
    end,
    take = function(_, text)
      local message = plain.decode(text)
      for i, news in pairs(message.walkers) do
        catch_up(walkers[i], news)
      end
      run.mismatch = message.mismatch
      if on_round then
        on_round()
      end
      return run.mismatch ~= nil
    end,
  })
end

return forked
