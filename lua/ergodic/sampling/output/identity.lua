-- What makes a run the same run: its options, its names, and what its model gives at probe points.
-- Whatever here takes a run calls closures, and so must run inside guard.call.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local kernels = require "ergodic.kernels"
local leaves = require "ergodic.model.leaves"
local plain = require "ergodic.base.plain"
local results = require "ergodic.sampling.results"
local saved = require "ergodic.sampling.saved"

local identity = {}

local TRIAL_STEPS = 2
---A row's lp__ may come from the recorded density, whose rounding differs from the closures'.
local ROW_TOLERANCE = 1e-6

---@class ergodic.Identity
---@field mark integer a checksum that names the run in its CSV files; a restart keeps it
---@field chain ergodic.Saved the first chain at its start, with no engine
---@field chains integer
---@field thin integer
---@field names string[]
---@field given { kernel: boolean, warmup?: integer, compile?: boolean } options, before their defaults
---@field refusal? string why it started again on the closures
---@field derived_only? boolean it started again to keep only derived values
---@field init? integer a checksum of the starts that the user gave
---@field data? integer their checksum, if the kernel has functions of the user's
---@field trials table<string, table<string, number|boolean>>

---How often the run has started again.
---@param self ergodic.Identity
---@return integer
function identity.restarts(self)
  return (self.refusal and 1 or 0) + (self.derived_only and 1 or 0)
end

---Gives the options that were left out their stored values.
---@param self ergodic.Identity
---@param opts table<string, any>
function identity.fill_options(self, opts)
  opts.seed, opts.thin = opts.seed or self.chain.seed, opts.thin or self.thin
  opts.warmup = opts.warmup or self.given.warmup
  opts.kernel = opts.kernel or self.given.kernel and saved.kernel(self.chain) or nil
  opts.refusal, opts.derived_only = self.refusal, self.derived_only
  if opts.compile == nil then
    opts.compile = self.given.compile
  end
end

---@param value any
---@return integer?
local function checksum(value)
  local bytes = plain.encode(value)
  return bytes and core.checksum(bytes)
end

---@param run ergodic.Run
---@return integer?
local function init_checksum(run)
  local starts = {}
  for i, walker in ipairs(run.walkers) do
    starts[i] = walker.start or walker.lua_state
  end
  return run.setup.problem.init ~= nil and checksum(starts) or nil
end

---Probes of the density cannot tell what the user's own steps read of the data.
---@param setup ergodic.Setup
---@return integer?
local function data_checksum(setup)
  local has_function = type(setup.kernel) == "function" or kernels.any(setup.kernel, function(part)
    for _, inner in ipairs(part.parts or {}) do
      if type(inner) == "function" then
        return true
      end
    end
    return part.options.propose ~= nil
  end)
  return has_function and checksum(setup.problem.data) or nil
end

---The functions that probes of the density do not reach, by what a change in each is called.
---@param setup ergodic.Setup
---@return table<string, fun(state: any, data: any): any>
local function functions_to_try(setup)
  local model, step = setup.problem.model, setup.step
  local functions = { ["other derived values"] = model.derived }
  if step then
    functions["another logprior"], functions["another loglik"] = model.logprior, model.loglik
    functions[("other steps from %s"):format(setup.name)] = function(state, data)
      for _ = 1, TRIAL_STEPS do
        state = step(core.copy(state), data)
      end
      return state
    end
  end
  return functions
end

---The numbers that `f` gives at a state. What differs between two calls, such as a count of them or
---the time, says nothing about the model and is left out.
---@param problem ergodic.Problem
---@param f fun(state: any, data: any): any
---@param state any
---@return table<string, number|boolean>
local function trial(problem, f, state)
  local function numbers()
    core.switch_streams(problem.seed, "trial")
    return leaves.of(f(core.copy(state), problem.data))
  end
  local first, second = numbers(), numbers()
  for name, value in pairs(first) do
    if value ~= second[name] then
      first[name] = nil
    end
  end
  return first
end

---@param run ergodic.Run before its first step
---@param opts table<string, any>
---@param mark? integer of the run that this one goes on from
---@return ergodic.Identity
function identity.new(run, opts, mark)
  local setup = run.setup
  local self = {
    chain = saved.describe(run.walkers[1]), chains = #run.walkers, thin = run.keeping.thin,
    names = results.names(run.keeping), init = init_checksum(run), data = data_checksum(setup), trials = {},
  }
  for what, f in pairs(functions_to_try(setup)) do
    self.trials[what] = trial(setup.problem, f, self.chain.state)
  end
  self.mark = mark or checksum(self)
  self.given = { kernel = opts.kernel ~= nil, warmup = opts.warmup, compile = opts.compile }
  self.refusal, self.derived_only = opts.refusal, opts.derived_only
  return self
end

---@param self ergodic.Identity
---@param run ergodic.Run
---@param opts table<string, any>
---@return string?
local function option_difference(self, run, opts)
  local names = results.names(run.keeping)
  for i = 1, math.max(#names, #self.names) do
    if names[i] ~= self.names[i] then
      return ("other names: %s where the model now has %s")
        :format(errors.describe(self.names[i]), errors.describe(names[i]))
    end
  end
  if self.chains ~= #run.walkers then
    return ("chains = %d, not %d"):format(self.chains, #run.walkers)
  elseif self.thin ~= run.keeping.thin then
    return ("thin = %d, not %d"):format(self.thin, run.keeping.thin)
  elseif opts.compile ~= self.given.compile and self.chain.compiled ~= (run.setup.problem.compiled ~= nil) then
    return ("compile = %s"):format(self.chain.compiled)
  end
end

---@param self ergodic.Identity
---@param run ergodic.Run
---@return string?
local function function_difference(self, run)
  local setup, init = run.setup, init_checksum(run)
  -- A function may draw its starts, whose last bits depend on the processor.
  local may_differ = self.init and type(setup.problem.init) == "function" and self.chain.processor ~= core.processor()
  if init ~= self.init and not may_differ then
    return self.init and "another init; pass the same one again" or "no init"
  elseif self.data ~= data_checksum(setup) and self.chain.processor == core.processor() then
    return "other data"
  end
  for what, f in pairs(functions_to_try(setup)) do
    local now = trial(setup.problem, f, self.chain.state)
    for name, before in pairs(self.trials[what] or {}) do
      local value = now[name]
      local is_close = type(before) == "number" and type(value) == "number" and saved.is_close(before, value)
      if value ~= nil and value ~= before and not is_close then
        return what .. ": the model or the data have changed"
      end
    end
  end
end

---What the stored run had that this one has not, if anything.
---@param self ergodic.Identity
---@param run ergodic.Run before its first step
---@param opts table<string, any>
---@return string?
function identity.difference(self, run, opts)
  return option_difference(self, run, opts) or saved.difference(self.chain, run.walkers[1])
    or not opts.extending and function_difference(self, run) or nil
end

---The same at a draw. The probes lie near the start, and may miss a change where the chains are now.
---@param run ergodic.Run
---@param draw { values: number[], log_density: number }
---@return string?
function identity.difference_at(run, draw)
  local problem = run.setup.problem
  if problem.compiled then
    run:audit(draw.values)
  end
  if run.mismatch or saved.is_close(draw.log_density, saved.log_density(problem, draw.values), ROW_TOLERANCE) then
    return nil
  end
  return "another log density at its last draw: the model or the data have changed"
end

return identity
