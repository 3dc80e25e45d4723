-- Takes some chains forward together, in slices of time. Between slices every chain is between steps.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local guard = require "ergodic.base.guard"

local run = {}

local SLICE_SECONDS = 0.25
local BATCH_NUMBERS, BATCH_GROWTH = 1 << 18, 8

---@class ergodic.Run
---@field setup ergodic.Setup
---@field walkers ergodic.Walker[]
---@field keeping ergodic.Keeping
---@field workers? integer
---@field streams userdata
---@field busy boolean
---@field batch? { rows: integer, most: integer } the draws that a chain may make in one slice
---@field mismatch? string how the recorded density was found to differ from its closures
local Run = {}
Run.__index = Run

---Builds the walkers' engines.
---@param setup ergodic.Setup
---@param walkers ergodic.Walker[]
---@param keeping ergodic.Keeping
---@param workers? integer
---@return ergodic.Run
function run.new(setup, walkers, keeping, workers)
  for _, walker in ipairs(walkers) do
    walker:build(keeping)
  end
  local streams = core.streams(setup.problem.seed, "run")
  return setmetatable(
    { setup = setup, walkers = walkers, keeping = keeping, workers = workers, streams = streams, busy = false }, Run)
end

---Calls `f(...)` where closures may run, and refuses to be called again from inside it.
---@param call string
---@param f function
---@param ... any
---@return any ...
function Run:exclusively(call, f, ...)
  if self.busy then
    errors.raise("%s: this chain is in the middle of a step; its own closures cannot call it", call)
  end
  return core.while_busy(self, guard.call, self.streams, f, ...)
end

---Checks the recorded density against the closures at some values.
---@param values number[]
function Run:audit(values)
  self.mismatch = self.mismatch or select(2, self.setup.problem.compiled:agrees(values))
end

---Audits a walker's latest steps and gives its new draws their derived values.
---@param walker ergodic.Walker
---@param finished? boolean
function Run:settle(walker, finished)
  local problem = self.setup.problem
  if problem.compiled then
    for _, values in ipairs(walker.engine:take_audit(finished and walker.draws ~= nil)) do
      self:audit(values)
    end
  end
  if self.keeping.derived and not self.mismatch then
    core.derive(walker.engine, self.keeping.derived.shape, problem.model.derived, problem.data)
  end
end

---@param engine any
---@param other any
---@return boolean
local function is_behind(engine, other)
  return engine:steps() < other:steps()
end

---Whether the chains can share out threads: they call no Lua, and each has a density of its own.
---@param self ergodic.Run
---@return boolean
local function can_use_threads(self)
  local seen = {}
  for _, walker in ipairs(self.walkers) do
    if not walker.engine:thread_safe() or seen[walker.density] then
      return false
    end
    seen[walker.density] = true
  end
  return true
end

---From now on each chain holds only a batch of draws, which the caller must take after every slice.
function Run:draw_in_batches()
  self.batch = { rows = 1, most = math.max(1, BATCH_NUMBERS // (#self.walkers * self.keeping.columns)) }
  for _, walker in ipairs(self.walkers) do
    walker.draws:reserve(self.batch.most)
  end
end

---Sizes the next batch so that its derived values, which may be far slower than steps, take about a slice.
---@param batch { rows: integer, most: integer }
---@param walkers ergodic.Walker[]
---@param seconds number that settling them took
local function pace(batch, walkers, seconds)
  local rows = 0
  for _, walker in ipairs(walkers) do
    rows = rows + walker.draws:rows()
  end
  if rows > 0 then
    local affordable = rows / #walkers * SLICE_SECONDS / seconds
    batch.rows = math.ceil(math.min(affordable, BATCH_GROWTH * batch.rows, batch.most))
  end
end

---Takes walkers one slice of time towards step `last`, on threads if there are several.
---@param walkers ergodic.Walker[]
---@param last integer
---@return boolean finished
function Run:slice(walkers, last)
  local engines, finished = {}, true
  for i, walker in ipairs(walkers) do
    engines[i] = walker.engine
  end
  -- Those behind go first, so that a run that is stopped has chains of like length.
  table.sort(engines, is_behind)
  local threads = #walkers > 1 and (self.workers or core.cores()) or 1
  core.run_engines(engines, last, SLICE_SECONDS, threads, self.batch and self.batch.rows)
  local stepped = core.wall_seconds()
  for _, walker in ipairs(walkers) do
    local done = walker.engine:steps() >= last
    self:settle(walker, done)
    finished = finished and done
  end
  if self.batch then
    pace(self.batch, walkers, core.wall_seconds() - stepped)
  end
  return finished
end

---@param self ergodic.Run
---@param walkers ergodic.Walker[]
---@param last integer
---@param on_slice? function
local function advance_together(self, walkers, last, on_slice)
  local finished = false
  while not (finished or self.mismatch) do
    finished = self:slice(walkers, last)
    if on_slice then
      on_slice()
    end
  end
end

---Takes every chain to step `last`, warm-up included, or stops early on a `mismatch`. Runs inside
---`exclusively`.
---@param last integer
---@param on_slice? function
function Run:advance(last, on_slice)
  if #self.walkers == 1 or can_use_threads(self) then
    return advance_together(self, self.walkers, last, on_slice)
  elseif self.workers and self.workers > 1 then
    return require("ergodic.sampling.forked").advance(self, last, on_slice)
  end
  -- One after another, so that closures with a memory are called in an order that the clock cannot change.
  for _, walker in ipairs(self.walkers) do
    advance_together(self, { walker }, last, on_slice)
  end
end

---For a run whose draws have been handed out, and so cannot start again.
---@param call string
function Run:raise_on_mismatch(call)
  if self.mismatch then
    errors.raise("%s: the draws so far may be wrong; start again with compile = false. %s", call, self.mismatch)
  end
end

return run
