-- mc.sample: runs several chains and returns their fit.

local core = require "ergodic.core"
local errors = require "ergodic.errors"
local fits = require "ergodic.fit"
local guard = require "ergodic.guard"
local models = require "ergodic.model"
local options = require "ergodic.options"
local progress = require "ergodic.sampling.progress"
local results = require "ergodic.sampling.results"
local runs = require "ergodic.sampling.run"
local setups = require "ergodic.sampling.setup"
local walkers = require "ergodic.sampling.walker"
local workers = require "ergodic.workers"

local sample = {}

local DEFAULT_DRAWS = 1000
local MOST_NUMBERS = 1000000000

local rules = setups.rules({
  chains = options.whole(1, 10000, 4),
  draws = options.whole(1, 1000000000),
  thin = options.whole(1, 1000000000),
  workers = workers.rule,
})

---The last call's run and options, if an error stopped it.
---@type { run: ergodic.Run, opts: table }?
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

---Takes every chain on until it has kept `draws`.
---@param call string
---@param run ergodic.Run
---@param draws integer
---@param show_progress any
local function fill(call, run, draws, show_progress)
  local numbers = 1.0 * draws * #run.walkers * run.keeping.columns
  if numbers > MOST_NUMBERS then
    errors.raise("%s: too many draws: %d for each of %d chains make %.3g numbers, and a fit holds %.3g; raise thin "
      .. "in place of draws", call, draws, #run.walkers, numbers, MOST_NUMBERS)
  elseif 1.0 * draws * run.keeping.thin > setups.MOST_STEPS then
    errors.raise("%s: draws times thin must be at most %.3g", call, setups.MOST_STEPS)
  end
  for _, walker in ipairs(run.walkers) do
    local more = math.max(0, draws - walker.draws:rows())
    walker.draws:reserve(more)
    if walker.proposals then
      walker.proposals:reserve(more)
    end
  end
  local last = run.setup.warmup + draws * run.keeping.thin
  local shown <close> = progress.new(show_progress, run, last)
  run:advance(last, shown and shown.update)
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
  opts.seed = opts.seed or core.fresh_seed()
  while true do
    local run = guard.call(core.streams(opts.seed, "setup"), prepare, model, opts)
    local draws = opts.draws or DEFAULT_DRAWS
    local ok, problem = pcall(run.exclusively, run, "mc.sample", fill, "mc.sample", run, draws, opts.progress)
    if run.mismatch and ok then
      opts.refusal = run.mismatch
    elseif ok then
      return fits.new(fit_fields(run, opts))
    elseif can_keep_derived_only(run, problem) then
      opts.derived_only = true
    else
      stopped = { run = run, opts = opts }
      error(problem, 0)
    end
  end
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
  local draws = run:exclusively("mc.interrupted", settle_all, run)
  run:raise_on_mismatch("mc.interrupted")
  if draws == 0 then
    return nil
  end
  local fields = fit_fields(run, stopped.opts)
  fields.interrupted = true
  return fits.new(fields)
end

return sample
