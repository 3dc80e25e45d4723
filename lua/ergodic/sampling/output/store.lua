-- One chain on disk. A checkpoint refers only to rows that are durable, and any rows after those are
-- made again, so the files may be left at any moment.

local checkpoints = require "ergodic.sampling.output.checkpoint"
local core = require "ergodic.core"
local csv = require "ergodic.sampling.output.csv"
local disk = require "ergodic.base.disk"
local errors = require "ergodic.base.errors"
local headers = require "ergodic.files.stan.header"
local plain = require "ergodic.base.plain"
local results = require "ergodic.sampling.results"

local store = {}

---What the chains of a run share.
---@class ergodic.Filing
---@field call string
---@field identity ergodic.Identity
---@field fields table of the fit
---@field order integer[] the column of the draws that each field of a line holds
---@field ids integer[]
---@field draws integer wanted from each chain

---@class ergodic.Store
---@field filing ergodic.Filing
---@field walker ergodic.Walker
---@field stem string
---@field path string
---@field extent ergodic.Extent
---@field origin { steps: integer, warmup_seconds: number, sampling_seconds: number } where this call took over
---@field processors table<string, true>
---@field slot integer of the latest checkpoint
---@field saved_steps? integer in that checkpoint, unless it needs writing anyway
---@field last_draw? { values: number[], log_density: number }
local Store = {}
Store.__index = Store

---@param prefix string
---@param id integer
---@return string stem of the chain's files
---@return string path of its draws
function store.names(prefix, id)
  local stem = prefix .. "_" .. id
  return stem, stem .. ".csv"
end

---Raises unless a checkpoint can hold the walker's state.
---@param call string
---@param walker ergodic.Walker
function store.require_plain(call, walker)
  local bytes, obstacle = plain.encode(walker.lua_state)
  if not bytes or walker.state_is_lost then
    errors.raise("%s: output needs states that are plain data, but chain %d's holds %s", call, walker.id,
      obstacle or "a function or a metatable")
  end
end

---A chain at its start. It touches no file.
---@param filing ergodic.Filing
---@param walker ergodic.Walker
---@param prefix string
---@return ergodic.Store
function store.new(filing, walker, prefix)
  local self = setmetatable({ filing = filing, walker = walker, processors = {}, slot = 2 }, Store)
  self.stem, self.path = store.names(prefix, walker.id)
  self.extent = { offset = 0, rows = 0, bytes = 0, sum = 0 }
  self.origin = { steps = 0, warmup_seconds = 0.0, sampling_seconds = 0.0 }
  return self
end

---How many draws the chain has made, whether or not they are written.
---@return integer
function Store:kept()
  local fields = self.filing.fields
  return math.max(0, self.walker.engine:steps() - fields.warmup) // fields.thin
end

---Whether an earlier call took the chain further than this one asks. Its files are then left alone.
---@return boolean
function Store:is_ahead()
  return self.extent.rows > self.filing.draws
end

---Puts the walker at the first of the checkpoints whose rows have survived, if any. It changes no file.
---@param records ergodic.Checkpoint[]
function Store:recover(records)
  local call = self.filing.call
  for _, record in ipairs(records) do
    if csv.holds(call, self.path, record) then
      if not self.walker.engine:load(record.engine) or self:kept() ~= record.rows then
        errors.raise("%s: %s was written by another build", call, checkpoints.path(self.stem, record.slot))
      end
      self.walker.lua_state, self.last_draw = record.state, record.last_draw
      self.extent, self.origin, self.processors, self.slot = record, record, record.processors, record.slot
      self.saved_steps = record.draws == self.filing.draws and record.steps or nil
      break
    end
  end
  if self.extent.rows == 0 and not csv.is_expendable(call, self.path, self.filing.identity.mark) then
    errors.raise("%s: %s holds other draws, and no checkpoint shows that they come from this model and these "
      .. "options; remove it or choose another output", call, self.path)
  end
end

---@return ergodic.FitChain chain with no draws
---@return string kernel
function Store:report()
  local chain, kernel = results.chain(self.walker)
  chain.warmup_seconds = chain.warmup_seconds + self.origin.warmup_seconds
  chain.sampling_seconds = chain.sampling_seconds + self.origin.sampling_seconds
  return chain, kernel
end

---While there are no rows, the header may change in size.
---@param finished boolean
---@return string
function Store:header(finished)
  local filing, chain, kernel = self.filing, self:report()
  local fit = setmetatable({ kernel = kernel }, { __index = filing.fields })
  if self.extent.rows == 0 then
    self.extent = csv.empty(fit, chain, filing.ids)
  end
  if not finished then
    fit.interrupted, chain.acceptance, chain.divergences, chain.invalid = true, nil, nil, nil
  end
  return csv.padded(filing.identity.mark, headers.text(fit, chain, filing.draws, filing.ids), self.extent.offset)
end

---Gives the file a header and an end to suit its rows, unless it has them.
---@param finished boolean
function Store:frame(finished)
  local header, footer = self:header(finished), finished and headers.footer((self:report())) or ""
  local finish = self.extent.offset + self.extent.bytes
  local file <close> = disk.to_change(self.filing.call, self.path)
  local is_changed = file:read(0, #header) ~= header or file:read(finish, #footer + 1) ~= footer
  if is_changed then
    -- In this order, the header never counts fewer rows than there are.
    file:truncate(math.min(finish, file:size()))
    file:write(finish, footer)
    file:write(0, header)
  end
  if is_changed and finished then
    file:sync()
  end
end

---Moves the walker's draws to the file. If an error stops it, it may be called again.
function Store:drain()
  local walker, fields = self.walker, self.filing.fields
  local rows = walker.draws:rows()
  if rows == 0 then
    return
  elseif self.extent.rows == 0 then
    self:frame(false) -- with the tuning that warm-up ended on
  end
  local file <close> = disk.to_change(self.filing.call, self.path)
  local unwritten = self:kept() - self.extent.rows
  self.extent = csv.append(file, self.extent, self.filing.order, walker.draws, rows - unwritten + 1)
  if walker.density then
    local values = walker.draws:row(rows, #fields.sampler + 1, fields.parameters)
    self.last_draw = { values = values, log_density = walker.draws:row(rows, 1, 1)[1] }
  end
  walker.engine:forget_draws()
end

---Writes a checkpoint, if there is anything new. The walker must be drained, and between steps.
function Store:save()
  local filing, walker, extent = self.filing, self.walker, self.extent
  local steps = walker.engine:steps()
  if steps == self.saved_steps or self:is_ahead() then
    return
  end
  store.require_plain(filing.call, walker)
  if extent.rows > 0 then
    local file <close> = disk.to_change(filing.call, self.path)
    file:sync()
  end
  if steps > self.origin.steps then
    self.processors[core.processor()] = true
  end
  local chain, slot = self:report(), 3 - self.slot
  checkpoints.write(filing.call, checkpoints.path(self.stem, slot), {
    identity = filing.identity, draws = filing.draws, processors = self.processors,
    engine = walker.engine:save(), state = walker.lua_state, steps = steps, last_draw = self.last_draw,
    warmup_seconds = chain.warmup_seconds, sampling_seconds = chain.sampling_seconds,
    offset = extent.offset, rows = extent.rows, bytes = extent.bytes, sum = extent.sum,
  })
  self.slot, self.saved_steps = slot, steps
end

---The chain as a fit shows it, with a function that loads its draws.
---@return ergodic.FitChain
---@return string kernel
function Store:fit_chain()
  local chain, kernel = self:report()
  local path, extent, order = self.path, self.extent, self.filing.order
  local rows = math.min(extent.rows, self.filing.draws)
  if rows ~= self:kept() then
    -- They count steps that the fit does not show, so its columns must serve.
    chain.acceptance, chain.divergences, chain.invalid = nil, nil, nil
  end
  chain.draws = function() return csv.load(path, extent, order, rows) end
  return chain, kernel
end

return store
