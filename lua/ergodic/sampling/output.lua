-- A run that lives on disk: mc.sample's `output` and `resume`.

local checkpoints = require "ergodic.sampling.output.checkpoint"
local columns = require "ergodic.files.stan.columns"
local core = require "ergodic.core"
local csv = require "ergodic.sampling.output.csv"
local disk = require "ergodic.base.disk"
local errors = require "ergodic.base.errors"
local identities = require "ergodic.sampling.output.identity"
local needs = require "ergodic.base.needs"
local results = require "ergodic.sampling.results"
local stores = require "ergodic.sampling.output.store"
local tables = require "ergodic.base.tables"

local output = {}

local CHECKPOINT_SECONDS = 2
---A fit this small reads its draws at once, and so outlives its files.
local SMALL_FIT_NUMBERS = 1 << 20

---@class ergodic.Output
---@field call string
---@field prefix string
---@field opts table<string, any>
---@field ids integer[]
---@field lock ergodic.DiskFile
---@field records ergodic.Checkpoint[][] each chain's, the latest first, until the run begins
---@field identity? ergodic.Identity
---@field run? ergodic.Run
---@field stores? ergodic.Store[] set while the files hold this run
---@field due number when the next checkpoint is
local Output = {}
Output.__index = Output

function Output:__close()
  self.lock:__close()
end

---Locks a byte of the prefix's lock file for each chain, so jobs with other chains can run beside this one.
---@param call string
---@param opts table<string, any>
---@return ergodic.Output
function output.open(call, opts)
  needs.library(call .. "'s output", "io")
  local self = setmetatable({ call = call, prefix = opts.output, opts = opts, ids = {}, records = {} }, Output)
  for i = 1, opts.chains do
    self.ids[i] = (opts.chain_id or 1) + i - 1
  end
  self.lock = disk.to_change(call, self.prefix .. ".lock")
  return self
end

---@param self ergodic.Output
local function refuse_existing(self)
  for _, id in ipairs(self.ids) do
    local stem, draws_path = stores.names(self.prefix, id)
    for _, path in ipairs({ draws_path, checkpoints.path(stem, 1), checkpoints.path(stem, 2) }) do
      local file <close> = disk.find(self.call, path)
      if file then
        errors.raise("%s: %s already exists; pass resume = true to carry that run on, or choose another output",
          self.call, path)
      end
    end
  end
end

---Reads the whole checkpoints, and takes the identity of the one that has restarted most.
---@param self ergodic.Output
local function read_checkpoints(self)
  for i, id in ipairs(self.ids) do
    local records = {}
    for slot = 1, 2 do
      local record = checkpoints.read(self.call, checkpoints.path(stores.names(self.prefix, id), slot))
      if record then
        record.slot = slot
        table.insert(records, records[1] and records[1].steps <= record.steps and 1 or #records + 1, record)
        if not self.identity or identities.restarts(record.identity) > identities.restarts(self.identity) then
          self.identity = record.identity
        end
      end
    end
    self.records[i] = records
  end
end

---Takes the lock and looks at what is on disk. When resuming, it fills in the options that were left out.
function Output:claim()
  local opts = self.opts
  if not self.lock:lock(self.ids[1], #self.ids) then
    errors.raise("%s: the output %s is in use: another run is writing these chains; wait for it, or give this job "
      .. "another chain_id or output", self.call, self.prefix)
  elseif not opts.resume then
    return refuse_existing(self)
  end
  read_checkpoints(self)
  if self.identity then
    identities.fill_options(self.identity, opts)
  end
  local draws
  for i, id in ipairs(self.ids) do
    opts.seed = opts.seed or csv.seed(self.call, select(2, stores.names(self.prefix, id)))
    for _, record in ipairs(self.records[i]) do
      draws = math.max(draws or 0, record.draws)
    end
  end
  opts.draws = opts.draws or draws
end

---@param difference? string
function Output:refuse_on(difference)
  if difference then
    errors.raise("%s: cannot resume %s, which was run with %s", self.call, self.prefix, difference)
  end
end

---A chain's checkpoints, without any from before a restart.
---@param self ergodic.Output
---@param i integer
---@return ergodic.Checkpoint[]
local function current_records(self, i)
  local current, identity = {}, self.identity ---@cast identity -nil
  for _, record in ipairs(self.records[i] or {}) do
    if record.identity.mark ~= identity.mark then
      errors.raise("%s: cannot resume %s: the checkpoints of chain %d belong to another run", self.call, self.prefix,
        self.ids[i])
    elseif identities.restarts(record.identity) == identities.restarts(identity) then
      current[#current + 1] = record
    end
  end
  return current
end

---Makes sure that the run is the stored one, or else that it can be stored.
---@param self ergodic.Output
---@param run ergodic.Run
local function identify(self, run)
  local opts, stored = self.opts, self.identity
  if run.keeping.proposals then
    errors.raise("%s: record = true keeps every proposal in memory, so it cannot go with output", self.call)
  end
  for _, walker in ipairs(run.walkers) do
    stores.require_plain(self.call, walker)
  end
  if stored and identities.restarts(stored) == identities.restarts(opts) then
    self:refuse_on(identities.difference(stored, run, opts))
    self:refuse_on(opts.extending and opts.extending ~= stored.mark and "another model than this fit's" or nil)
  else
    self.identity = identities.new(run, opts, stored and stored.mark or opts.extending)
  end
end

---Puts a new run's chains where the files left them, and then readies the files for `draws` in each.
---Every refusal comes before any file changes. Runs inside `exclusively`.
---@param run ergodic.Run
---@param draws integer
function Output:begin(run, draws)
  self.run, self.stores = run, nil
  identify(self, run)
  local fields, ready = results.fields(run), {}
  local filing = { call = self.call, identity = self.identity, fields = fields, ids = self.ids, draws = draws }
  filing.order = select(2, columns.encode(fields.sampler, fields.names))
  for i, walker in ipairs(run.walkers) do
    ready[i] = stores.new(filing, walker, self.prefix)
    ready[i]:recover(current_records(self, i))
    self:refuse_on(ready[i].last_draw and identities.difference_at(run, ready[i].last_draw))
  end
  self.records = {}
  for _, store in ipairs(ready) do
    store:save()
    if store.extent.rows < draws then
      store:frame(false)
    end
  end
  disk.sync_folder(self.call, self.prefix)
  run:draw_in_batches()
  self.stores, self.due = ready, core.wall_seconds() + CHECKPOINT_SECONDS
end

---Call it between slices.
function Output:update()
  if self.run.mismatch then
    return
  end
  local is_due = core.wall_seconds() >= self.due
  for _, store in ipairs(self.stores) do
    store:drain()
    if is_due then
      store:save()
    end
  end
  self.due = is_due and core.wall_seconds() + CHECKPOINT_SECONDS or self.due
end

---Call it when every chain has its draws.
function Output:finish()
  for _, store in ipairs(self.stores) do
    store:save()
    if not store:is_ahead() then
      store:frame(true)
    end
  end
end

---Writes the draws that an error left in memory. There is no checkpoint, since a step may be half
---taken. Runs inside `exclusively`.
function Output:salvage()
  for _, store in ipairs(self.stores or {}) do
    self.run:settle(store.walker, true)
    if not self.run.mismatch then
      store:drain()
    end
  end
end

---@param self ergodic.Output
---@return string?
local function processor_note(self)
  for _, store in ipairs(self.stores) do
    local names = tables.sorted_keys(store.processors)
    if #names > 1 then
      return ("The run was carried on with another type of processor (%s): the draws are valid, but their bits may "
        .. "differ from an unbroken run's."):format(table.concat(names, "; "))
    end
  end
end

---The fields of the fit, and the draws in its longest chain; nothing if it has none.
---@return table<string, any>?
---@return integer?
function Output:fields()
  if not self.stores then
    return nil
  end
  local fields, longest = results.fields(self.run), 0
  fields.chains, fields.paths, fields.output, fields.note = {}, {}, self.prefix, processor_note(self)
  for i, store in ipairs(self.stores) do
    fields.paths[i], longest = store.path, math.max(longest, math.min(store.extent.rows, store.filing.draws))
    if store.extent.rows > 0 then
      local chain, kernel = store:fit_chain()
      fields.kernel = fields.chains[1] and fields.kernel or kernel
      table.insert(fields.chains, chain)
    end
  end
  if 1.0 * longest * #fields.chains * self.run.keeping.columns <= SMALL_FIT_NUMBERS then
    for _, chain in ipairs(fields.chains) do
      chain.draws = chain.draws()
    end
  end
  return longest > 0 and fields or nil, longest
end

return output
