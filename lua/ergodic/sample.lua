-- mc.sample: runs several chains and returns their fit.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local fits = require "ergodic.fit"
local guard = require "ergodic.base.guard"
local models = require "ergodic.model"
local options = require "ergodic.base.options"
local outputs = require "ergodic.sampling.output"
local progress = require "ergodic.sampling.progress"
local results = require "ergodic.sampling.results"
local runs = require "ergodic.sampling.run"
local setups = require "ergodic.sampling.setup"
local walkers = require "ergodic.sampling.walker"
local workers = require "ergodic.base.workers"

local sample = {}

local DEFAULT_DRAWS = 1000
local MOST_NUMBERS = 1000000000

local rules = setups.rules({
  chains = options.whole(1, 10000, 4),
  draws = options.whole(1, 1000000000),
  thin = options.whole(1, 1000000000),
  workers = workers.rule,
  output = options.rule("a path prefix, such as \"runs/first\"", function(prefix)
    return type(prefix) == "string" and prefix:find("^[^\0]*[^\0/]$") ~= nil
  end),
  resume = options.typed("boolean"),
})

---The last call's run and options, if an error stopped it.
---@type { run: ergodic.Run, opts: table, output?: ergodic.Output }?
local stopped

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

---@param run ergodic.Run
---@param opts table<string, any>
---@return table<string, any>
local function fit_fields(run, opts)
  local fields = results.fields(run)
  fields.fixed = opts.fixed
  function fields.extend(draws)
    run:exclusively("fit:extend", function()
      if run.setup.problem.compiled then
        run:audit(run.walkers[1].engine:values())
      end
      run:raise_on_mismatch("fit:extend")
      -- If an error stops it, the fit still shows the new draws, so they need their derived values.
      local _ <close> = setmetatable({}, { __close = function() settle_all(run) end })
      fill("fit:extend", run, settle_all(run) + draws, opts.progress)
    end)
    run:raise_on_mismatch("fit:extend")
    local changed = results.progress(run)
    changed.interrupted = false
    return changed
  end
  return fields
end

---Whether the user's functions changed the state's shape, and `derived` can stand in for it.
---@param run ergodic.Run
---@param problem any the error, which may have come from a worker
---@return boolean
local function can_keep_derived_only(run, problem)
  local advice = run.keeping.derived and run.keeping.layout.advice
  return advice ~= nil and type(problem) == "string" and problem:find(advice, 1, true) ~= nil
end

---Runs the chains to their end, starting again if the first attempt shows that it must.
---@param call string
---@param model ergodic.Model
---@param opts table<string, any>
---@return ergodic.Run
---@return ergodic.Output?
local function complete(call, model, opts)
  local seed = opts.seed or core.fresh_seed() -- even if one is stored, so that the caller's stream moves alike
  local output <close> = opts.output and outputs.open(call, opts)
  if output then
    output:claim()
  end
  opts.seed = opts.seed or seed
  while true do
    local run = guard.call(core.streams(opts.seed, "setup"), prepare, model, opts)
    local ok, problem = pcall(run.exclusively, run, call, fill, call, run, opts.draws or DEFAULT_DRAWS, opts.progress,
      output)
    if ok and not run.mismatch then
      return run, output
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
      stopped = { run = run, opts = opts, output = output }
      error(problem, 0)
    end
  end
end

---The files are the run, and another process may have moved them on, so `extend` resumes from them.
---@param output ergodic.Output
---@return table<string, any>? fields nil if there are no draws
local function output_fit_fields(output)
  local fields, shown = output:fields()
  if not fields then
    return nil
  end
  fields.fixed = output.opts.fixed
  function fields.extend(draws)
    local opts = { resume = true, extending = output.identity.mark, draws = shown + draws, thin = fields.thin }
    setmetatable(opts, { __index = output.opts })
    local changed
    changed, shown = select(2, complete("fit:extend", fields.model, opts)):fields()
    changed.interrupted = false
    return changed
  end
  return fields
end

---Samples a model's posterior and returns the fit. The model may be a bare function, the log density.
---
---* `data`: handed to the model's closures.
---* `kernel`: by default the model's `stepMCMC`; else NUTS if the density can be recorded and has no
---  jumps; else slice sampling.
---* `init`: a state, or a function of the chain's number. By default a draw from `genprior`, or else
---  the end of a search.
---* `fixed`: values to hold still, by name, as in `{ sigma = 1, ["beta[2]"] = 0 }`.
---* `chains` (4), and `chain_id` (1), the first chain's number.
---* `warmup`: steps before any is kept. The default suits the kernel and the dimension.
---* `draws` (1000) to keep from each chain, one every `thin` (1) steps. If neither is given, adaptive
---  Metropolis thins more as the dimension grows.
---* `seed`: by default it is drawn from the current stream, and is in `fit.seed`.
---* `workers`: threads for a recorded density (all cores), or forked processes for closures (none).
---* `progress`: by default long runs show it on a terminal. It may be a `function(done, total)`.
---* `output`: a path prefix. Draws go to `prefix_1.csv` and so on as they are made, with checkpoints.
---* `resume` (false): carry on from `output` if a run is there, to exactly the draws of an unbroken one.
---* `compile` (true): false calls the closures at every step.
---
---    local fit = mc.sample(function(x) return -x ^ 2 / 2 end, { init = 0, seed = 1 })
---    print(fit)
---@param model ergodic.Model|function
---@param opts? table
---@return ergodic.Fit
function sample.sample(model, opts)
  stopped = nil
  model, opts = models.check("mc.sample", model), options.check("mc.sample", opts, rules)
  if opts.resume and not opts.output then
    errors.raise("mc.sample: resume needs output, the prefix of the run to carry on")
  end
  local run, output = complete("mc.sample", model, opts)
  return fits.new(output and output_fit_fields(output) or fit_fields(run, opts))
end

---The fit of the draws that the last `mc.sample` had kept when Ctrl-C or an error stopped it, or nil
---if there are none. `fit:extend` carries the run on.
---
---    local fit = mc.interrupted()
---@return ergodic.Fit?
function sample.interrupted()
  if not stopped then
    return nil
  end
  local run = stopped.run
  local fields
  if stopped.output then
    fields = output_fit_fields(stopped.output)
  elseif run:exclusively("mc.interrupted", settle_all, run) > 0 then
    fields = fit_fields(run, stopped.opts)
  end
  run:raise_on_mismatch("mc.interrupted")
  if not fields then
    return nil
  end
  fields.interrupted = true
  return fits.new(fields)
end

-- For the prompt: a value that changes whenever a run is stopped.
function sample.last_stop()
  return stopped
end

return sample
