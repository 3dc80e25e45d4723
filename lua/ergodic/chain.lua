-- mc.chain and mc.restore: one chain under the caller's control.

local core = require "ergodic.core"
local guard = require "ergodic.base.guard"
local kernels = require "ergodic.kernels"
local models = require "ergodic.model"
local options = require "ergodic.base.options"
local progress = require "ergodic.sampling.progress"
local runs = require "ergodic.sampling.run"
local saved = require "ergodic.sampling.saved"
local setups = require "ergodic.sampling.setup"
local starts = require "ergodic.sampling.starts"
local walkers = require "ergodic.sampling.walker"

local chain = {}

---Between calls the host may change what the closures read. So `advance` starts with an audit when
---it is asked for this many steps, or when the last audit is this many times its own duration ago.
local AUDIT_STEPS, AUDIT_PAUSE = 100, 30

local steps_rule = options.whole(0, setups.MOST_STEPS, 1)

---@class ergodic.Chain
---@field warming_up boolean whether the next step is one of warm-up
---@field steps integer taken so far, warm-up included
---@field warmup integer
---@field seed integer
---@field compiled boolean
---@field why_not_compiled? string
---@field note? string set by mc.restore on another type of processor
---@field package run ergodic.Run
---@field package progress any
---@field package audit_due number
local Chain = {}

---@type table<string, fun(walker: ergodic.Walker): any>
local properties = {
  steps = function(walker) return walker.engine:steps() end,
  warming_up = function(walker) return walker.engine:steps() < walker.setup.warmup end,
  warmup = function(walker) return walker.setup.warmup end,
  seed = function(walker) return walker.setup.problem.seed end,
  compiled = function(walker) return walker.density ~= nil and walker.setup.problem.why_not_compiled == nil end,
  why_not_compiled = function(walker) return walker.setup.problem.why_not_compiled end,
}

local metatable = { __name = "ergodic.chain" }

function metatable.__index(self, key)
  if properties[key] then
    return properties[key](self.run.walkers[1])
  end
  return Chain[key]
end

function metatable.__tostring(self)
  local phase = self.warming_up and ("warming up until step %d"):format(self.warmup) or "warmed up"
  return ("chain of %s at step %d, %s"):format(self.run.setup.name, self.steps, phase)
end

---@param call string
---@param self any
---@return ergodic.Run
local function run_of(call, self)
  options.check_self(call, self, metatable.__name)
  return self.run
end

---@param call string
---@param model ergodic.Model
---@param opts table<string, any>
---@return ergodic.Chain
local function new(call, model, opts)
  local setup = setups.new(call, model, opts)
  local keeping = { thin = 1, layout = not setup.step and setup.problem.layout or nil }
  local run = runs.new(setup, { walkers.new(setup, setup.problem.first_id) }, keeping)
  return setmetatable({ run = run, progress = opts.progress or false, audit_due = 0 }, metatable)
end

---Makes one chain, which takes no steps until it is told to and keeps no draws. The options are
---those of `mc.sample` that concern one chain: `data`, `kernel`, `init`, `fixed`, `warmup`, `seed`,
---`chain_id`, `compile` and `progress` (false). It goes through the same states as that chain of
---`mc.sample`.
---
---    local chain = mc.chain(model, { data = y, seed = 1 })
---    chain:advance(100)
---    print(chain.warming_up, chain:state().mu)
---@param model ergodic.Model|function
---@param opts? table
---@return ergodic.Chain
function chain.chain(model, opts)
  model, opts = models.check("mc.chain", model), options.check("mc.chain", opts, setups.rules)
  opts.seed = opts.seed or core.fresh_seed()
  return guard.call(core.streams(opts.seed, "setup"), new, "mc.chain", model, opts)
end

---Makes the chain that `chain:save()` saved; it goes on exactly as that one would have. Pass `data`
---and `fixed` again, and the `kernel` if it holds functions of yours; other options default to the
---saved ones. Other names, options or log densities are refused. On another type of processor the
---chain is valid but its bits may differ, and `chain.note` says so.
---
---    local again = mc.restore(model, chain:save(), { data = y })
---@param model ergodic.Model|function
---@param text string
---@param opts? table
---@return ergodic.Chain
function chain.restore(model, text, opts)
  model, opts = models.check("mc.restore", model), options.check("mc.restore", opts, setups.rules)
  local record = saved.read("mc.restore", text)
  saved.fill_options(record, opts)
  return guard.call(core.streams(opts.seed, "setup"), function()
    local self = new("mc.restore", model, opts)
    self.note = saved.load(record, self.run.walkers[1])
    return self
  end)
end

---@param self ergodic.Chain
---@param steps integer
local function advance(self, steps)
  local run, now = self.run, core.wall_seconds()
  local engine = run.walkers[1].engine
  if run.setup.problem.compiled and (steps >= AUDIT_STEPS or now >= self.audit_due) then
    run:audit(engine:values())
    self.audit_due = now + AUDIT_PAUSE * (core.wall_seconds() - now)
  end
  if not run.mismatch then
    local last = engine:steps() + steps
    local shown <close> = progress.new(self.progress, run, last)
    run:advance(last, shown and shown.update)
  end
end

---Takes `steps` steps (1), of warm-up while that lasts. After an error the chain is at its last whole
---step, and can go on. The model's closures may not yield, but the caller may between calls.
---
---    while chain.warming_up do chain:advance(100) end
---@param steps? integer
---@return ergodic.Chain self
function Chain:advance(steps)
  local run = run_of("chain:advance", self)
  run:exclusively("chain:advance", advance, self, options.check_value("chain:advance", "steps", steps, steps_rule))
  run:raise_on_mismatch("chain:advance")
  return self
end

---A copy of the current state, in the model's shape.
---
---    print(chain:state().mu)
---@return any
function Chain:state()
  return run_of("chain:state", self).walkers[1]:state()
end

---Goes on from the current state and tuning with other data, for which the density is recorded again.
---Call it also after changing the data in place. If the posterior has moved so far that every step of
---NUTS would diverge, warm-up starts again, and `steps` from 0.
---
---    chain:set_data(more_observations)
---@param data any
---@return ergodic.Chain self
function Chain:set_data(data)
  local run = run_of("chain:set_data", self)
  run:raise_on_mismatch("chain:set_data")
  run:exclusively("chain:set_data", function()
    local walker = run.walkers[1]
    local problem = run.setup.problem:with_data(data)
    if walker.density then
      local values = walker.engine:values()
      starts.require_finite(problem, problem:plain_density(), values, "at the chain's state with the new data")
      problem:compile(run.setup.refusal, values)
    end
    walker = walker:for_problem(problem)
    if kernels.needs_gradient(run.setup.kernel) and walker:is_stranded() then
      walker:warm_up_again()
    end
    run.setup, run.walkers[1] = walker.setup, walker
  end)
  return self
end

---The whole chain as a string for `mc.restore`: state, tuning, warm-up and random streams.
---
---    local text = chain:save()
---@return string
function Chain:save()
  local run = run_of("chain:save", self)
  run:raise_on_mismatch("chain:save")
  return run:exclusively("chain:save", saved.write, run.walkers[1])
end

return chain
