-- mc.sample: runs several chains and returns their fit.

local errors = require "ergodic.base.errors"
local fits = require "ergodic.fit"
local jobs = require "ergodic.sampling.job"
local models = require "ergodic.model"
local options = require "ergodic.base.options"
local setups = require "ergodic.sampling.setup"
local tables = require "ergodic.base.tables"
local workers = require "ergodic.base.workers"

local sample = {}

local rules = tables.merged(setups.rules, {
  chains = options.whole(1, 10000, 4),
  draws = options.whole(1, 1000000000),
  thin = options.whole(1, 1000000000),
  workers = workers.rule,
  output = options.rule("a path prefix, such as \"runs/first\"", function(prefix)
    return type(prefix) == "string" and prefix:find("^[^\0]*[^\0/]$") ~= nil
  end),
  resume = options.typed("boolean"),
})

---The last call's job, if an error stopped its run.
---@type ergodic.Job?
local stopped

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
  local job = jobs.new("mc.sample", model, opts)
  function job.on_stop() stopped = job end
  job:complete()
  return fits.new(assert(job:fields()))
end

---The fit of the draws that the last `mc.sample` had kept when Ctrl-C or an error stopped it, or nil
---if there are none. `fit:extend` carries the run on.
---
---    local fit = mc.interrupted()
---@return ergodic.Fit?
function sample.interrupted()
  local fields = stopped and stopped:fields_so_far()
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
