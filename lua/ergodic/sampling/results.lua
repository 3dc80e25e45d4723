-- What a run keeps, and the fields of the fit that shows it.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local layouts = require "ergodic.model.layout"
local leaves = require "ergodic.model.leaves"
local tables = require "ergodic.base.tables"
local walkers = require "ergodic.sampling.walker"

local results = {}

local METRIC_NAMES = { [0] = "diagonal", "low-rank", "dense" }
local CHANGING_STATE = "; to sample states whose shape changes, give the model a `derived` that returns what to keep"

---@param keeping ergodic.Keeping
---@return string[]
function results.names(keeping)
  return tables.extend(tables.slice(keeping.layout.names), keeping.derived and keeping.derived.names or {})
end

---Decides what each draw holds. Runs inside guard.call.
---@param setup ergodic.Setup
---@param example any a state
---@param thin integer
---@param derived_only? boolean
---@return ergodic.Keeping
function results.keeping(setup, example, thin, derived_only)
  local problem, kernel = setup.problem, setup.kernel
  local derived = problem.model.derived
  local keeping = { thin = thin, layout = problem.layout }
  core.switch_streams(problem.seed, "example")
  if derived_only or not problem.layout then
    keeping.extract = derived or leaves.of
    keeping.layout = layouts.of_derived(keeping.extract(example, problem.data))
    keeping.layout.advice = not derived and CHANGING_STATE or nil
  else
    keeping.derived = derived and layouts.of_derived(derived(example, problem.data))
    keeping.layout.advice = setup.step and not problem.model.params and CHANGING_STATE or nil
  end
  local names = results.names(keeping)
  if #names == 0 then
    errors.raise("%s: the state holds no numbers; give the model a `derived` that returns what to keep", problem.call)
  end
  layouts.check_names(names)
  keeping.columns = #walkers.sampler_columns(setup) + #names
  keeping.proposals = type(kernel) == "table" and kernel.options.record
  return keeping
end

---Each chain's proposals as Lua tables, made when they are first asked for.
---@param chains ergodic.Walker[]
---@param size integer
---@return table
local function lazy_proposals(chains, size)
  local lazy = { __len = function() return #chains end }
  function lazy.__index(all, number)
    local rows = chains[number] and chains[number].proposals
    if not rows then
      return nil
    end
    local list = {}
    for i = 1, rows:rows() do
      list[i] = { accepted = rows:row(i, 1, 1)[1] == 1, from = rows:row(i, 2, size), to = rows:row(i, 2 + size, size) }
    end
    all[number] = list
    return list
  end
  return setmetatable({}, lazy)
end

---A chain's counts and tuning, and its kernel as people read it.
---@param walker ergodic.Walker
---@return ergodic.FitChain chain with no draws
---@return string kernel
function results.chain(walker)
  local chain, kernel = walker.engine:report(), walker.setup.name
  chain.id = walker.id
  chain.acceptance = chain.decisions > 0 and chain.acceptance / chain.decisions or nil
  return chain, chain.metric and ("%s (%s metric)"):format(kernel, METRIC_NAMES[chain.metric]) or kernel
end

---The fields that change as a run goes on. Chains that have no draws yet are left out.
---@param run ergodic.Run
---@return table<string, any>
function results.progress(run)
  local chains, started, kernel = {}, {}, run.setup.name
  for _, walker in ipairs(run.walkers) do
    if walker.draws:rows() > 0 then
      local chain, own_kernel = results.chain(walker)
      chain.draws, kernel = walker.draws, #chains == 0 and own_kernel or kernel
      chains[#chains + 1], started[#started + 1] = chain, walker
    end
  end
  local proposals = run.keeping.proposals and lazy_proposals(started, run.keeping.layout.size) or nil
  return { chains = chains, kernel = kernel, proposals = proposals }
end

---All the fields of a run's fit but `sample_more`.
---@param run ergodic.Run
---@return table<string, any>
function results.fields(run)
  local setup, problem, keeping = run.setup, run.setup.problem, run.keeping
  local fields = results.progress(run)
  fields.names, fields.sampler = results.names(keeping), walkers.sampler_columns(setup)
  fields.layout = not keeping.extract and keeping.layout or nil
  fields.parameters = keeping.extract and 0 or keeping.layout.size
  fields.model, fields.data, fields.seed = problem.model, problem.data, problem.seed
  fields.warmup, fields.thin = setup.warmup, keeping.thin
  fields.max_depth = setup.plan.move and setup.plan.move.max_depth
  fields.compiled = setup.needs_density and (problem.compiled or problem.model.target) ~= nil
  fields.why_not_compiled = problem.why_not_compiled
  fields.bounds, fields.held, fields.discrete = setup.plan.bounds, {}, {}
  local moved = setup.plan.moved
  for index = 1, fields.parameters do
    local name, discrete = fields.names[index], fields.layout.discrete[index]
    fields.held[name], fields.discrete[name] = moved and not moved[index] or nil, discrete
  end
  return fields
end

return results
