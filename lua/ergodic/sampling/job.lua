-- The work of one call of mc.sample: fills the chains with draws, in memory or on disk, and starts again if the
-- first attempt shows that it must.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local guard = require "ergodic.base.guard"
local outputs = require "ergodic.sampling.output"
local progress = require "ergodic.sampling.progress"
local results = require "ergodic.sampling.results"
local runs = require "ergodic.sampling.run"
local setups = require "ergodic.sampling.setup"
local tables = require "ergodic.base.tables"
local walkers = require "ergodic.sampling.walker"

local job = {}

local DEFAULT_DRAWS = 1000
local MOST_NUMBERS = 1000000000

---@class ergodic.Job
---@field call string
---@field model ergodic.Model
---@field opts table<string, any>
---@field run ergodic.Run the latest attempt
---@field output? ergodic.Output
---@field on_stop? function called when an error stops a run that had begun; an extension has none
local Job = {}
Job.__index = Job

---@param call string
---@param model ergodic.Model
---@param opts table<string, any> checked options of mc.sample
---@return ergodic.Job
function job.new(call, model, opts)
  return setmetatable({ call = call, model = model, opts = opts }, Job)
end

---@param model ergodic.Model
---@param opts table<string, any>
---@return ergodic.Run
local function prepare(model, opts)
  local setup = setups.new("mc.sample", model, opts)
  local chains = {}
  for i = 1, opts.chains do
    chains[i] = walkers.new(setup, setup.problem.first_id + i - 1)
  end
  local thin = opts.thin or opts.draws and 1 or setup.plan.thin
  return runs.new(setup, chains, results.keeping(setup, chains[1]:state(), thin, opts.derived_only), opts.workers)
end

---@param call string
---@param run ergodic.Run
---@param draws integer
local function reserve(call, run, draws)
  local numbers = 1.0 * draws * #run.walkers * run.keeping.columns
  if numbers > MOST_NUMBERS then
    errors.raise("%s: too many draws: %d for each of %d chains make %.3g numbers, and a fit holds %.3g; raise thin "
      .. "in place of draws", call, draws, #run.walkers, numbers, MOST_NUMBERS)
  end
  for _, walker in ipairs(run.walkers) do
    local more = math.max(0, draws - walker.draws:rows())
    walker.draws:reserve(more)
    if walker.proposals then
      walker.proposals:reserve(more)
    end
  end
end

---Takes every chain on until it has kept `draws`.
---@param call string
---@param run ergodic.Run
---@param draws integer
---@param show_progress any
---@param output? ergodic.Output
local function fill(call, run, draws, show_progress, output)
  if 1.0 * draws * run.keeping.thin > setups.MOST_STEPS then
    errors.raise("%s: draws times thin must be at most %.3g", call, setups.MOST_STEPS)
  elseif output then
    output:begin(run, draws)
  else
    reserve(call, run, draws)
  end
  local last = run.setup.warmup + draws * run.keeping.thin
  local shown <close> = progress.new(show_progress, run, last)
  run:advance(last, function()
    if output then
      output:update()
    end
    if shown then
      shown.update()
    end
  end)
  if output and not run.mismatch then
    output:finish()
  end
end

---@param run ergodic.Run
---@return integer draws in the longest chain
local function settle_all(run)
  local most = 0
  for _, walker in ipairs(run.walkers) do
    run:settle(walker, true)
    most = math.max(most, walker.draws:rows())
  end
  return most
end

---Whether the user's functions changed the state's shape, and `derived` can stand in for it.
---@param run ergodic.Run
---@param problem any the error, which may have come from a worker
---@return boolean
local function can_keep_derived_only(run, problem)
  local advice = run.keeping.derived and run.keeping.layout.advice
  return advice ~= nil and type(problem) == "string" and problem:find(advice, 1, true) ~= nil
end

---Makes a new run and takes it to its end.
---@return boolean finished false if the options have been changed for another attempt
function Job:attempt()
  local call, opts, output = self.call, self.opts, self.output
  local run = guard.call(core.streams(opts.seed, "setup"), prepare, self.model, opts)
  self.run = run
  local function fill_run() fill(call, run, opts.draws or DEFAULT_DRAWS, opts.progress, output) end
  local ok, problem = pcall(run.exclusively, run, call, fill_run)
  if ok and not run.mismatch then
    return true
  elseif opts.extending then
    run:raise_on_mismatch(call)
    error(problem, 0)
  elseif ok then
    opts.refusal = run.mismatch
  elseif can_keep_derived_only(run, problem) then
    opts.derived_only = true
  else
    if output then
      pcall(run.exclusively, run, call, output.salvage, output) -- the first error is the one to report
    end
    self.on_stop()
    error(problem, 0)
  end
  return false
end

function Job:complete()
  local opts = self.opts
  local seed = opts.seed or core.fresh_seed() -- even if one is stored, so that the caller's stream moves alike
  local output <close> = opts.output and outputs.open(self.call, opts)
  if output then
    output:claim()
  end
  self.output, opts.seed = output, opts.seed or seed
  repeat until self:attempt()
end

---@param draws integer more for each chain
---@return table<string, any> fields of the fit that have changed
function Job:extend_in_memory(draws)
  local call, run = "fit:extend", self.run
  run:exclusively(call, function()
    if run.setup.problem.compiled then
      run:audit(run.walkers[1].engine:values())
    end
    run:raise_on_mismatch(call)
    -- If an error stops it, the fit still shows the new draws, so they need their derived values.
    local _ <close> = guard.finally(function() settle_all(run) end)
    fill(call, run, settle_all(run) + draws, self.opts.progress)
  end)
  run:raise_on_mismatch(call)
  return tables.merged(results.progress(run), { interrupted = false })
end

---The files are the run, and another process may have moved them on, so an extension resumes from them.
---@param draws integer in all, for each chain
---@return table<string, any> fields of the fit
---@return integer draws in its longest chain
function Job:extend_on_disk(draws)
  local changes = { resume = true, extending = self.output.identity.mark, draws = draws, thin = self.run.keeping.thin }
  local longer = job.new("fit:extend", self.model, tables.merged(self.opts, changes))
  longer:complete()
  local fields, longest = longer.output:fields()
  return tables.merged(assert(fields), { interrupted = false }), longest --[[@as integer]]
end

---The fields of the fit; nil if the files hold no draws.
---@return table<string, any>?
function Job:fields()
  if not self.output then
    local function sample_more(draws) return self:extend_in_memory(draws) end
    return tables.merged(results.fields(self.run), { sample_more = sample_more })
  end
  local fields, shown = self.output:fields()
  local function sample_more(draws)
    local changed
    changed, shown = self:extend_on_disk(shown + draws)
    return changed
  end
  return fields and tables.merged(fields, { sample_more = sample_more })
end

---The same after an error; nil if there are no draws.
---@return table<string, any>?
function Job:fields_so_far()
  local call, run = "mc.interrupted", self.run
  local may_have_draws = self.output or run:exclusively(call, settle_all, run) > 0
  run:raise_on_mismatch(call)
  return may_have_draws and self:fields() or nil
end

return job
