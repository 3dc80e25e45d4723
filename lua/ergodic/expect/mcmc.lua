-- Tests of a Markov kernel: does it keep the posterior, and is it reversible?

local core = require "ergodic.core"
local diagnosis = require "ergodic.expect.mcmc.diagnosis"
local errors = require "ergodic.base.errors"
local follow_up = require "ergodic.expect.mcmc.follow_up"
local guard = require "ergodic.base.guard"
local kernels = require "ergodic.kernels"
local models = require "ergodic.model"
local options = require "ergodic.base.options"
local report = require "ergodic.expect.report"
local session = require "ergodic.expect.mcmc.session"
local settings = require "ergodic.expect.settings"
local statistics = require "ergodic.expect.statistics"
local tables = require "ergodic.base.tables"
local worth = require "ergodic.expect.mcmc.worth"

local mcmc = {}

local METHODS = { paired = require "ergodic.expect.mcmc.paired", gandy_scott = require "ergodic.expect.mcmc.published" }

local RULES = {
  thinning = options.whole(1, 1000000000),
  method = options.one_of({ "paired", "gandy_scott" }, "paired"),
  data = options.anything,
  kernel = kernels.rule,
}

local INVARIANCE_RULES = tables.merged(RULES, { joint = options.typed("boolean", false) })

local REVERSIBLE_RULES = tables.merged(RULES, {
  nsteps = options.whole(2, 1000, 10),
  p = options.rule("a number above 0 and at most 1", function(value)
    return type(value) == "number" and value > 0 and value <= 1
  end, 1),
})

---@param call string
---@param given any
---@param opts table
---@return ergodic.Model
local function check_model(call, given, opts)
  local model = models.check(call, given)
  local function require_closure(name, purpose)
    if not model[name] then
      errors.raise("%s: the model has no %s, %s", call, name, purpose)
    end
  end
  require_closure("genprior", "which draws a state from the prior")
  if model.loglik or opts.data ~= nil or opts.joint or (opts.p or 1) < 1 then
    require_closure("gendata", "which draws data given a state")
  end
  if not opts.kernel then
    require_closure("stepMCMC", "and no kernel option was given")
  end
  return model
end

---@param books ergodic.core.Book[]
---@return ergodic.Flow?
local function strongest_flow(books)
  local strongest = nil
  for _, book in ipairs(books) do
    local flow = book:strongest_flow()
    if flow and (not strongest or math.abs(flow.z) > math.abs(strongest.z)) then
      strongest = flow
    end
  end
  return strongest
end

---@param run ergodic.Session
---@param finding ergodic.MethodFinding
---@param reversible boolean
---@return table fields of the report
local function interpret(run, finding, reversible)
  local suspects = diagnosis.suspects(run.stats, finding.books)
  local worst = suspects[1]
  for _, suspect in ipairs(suspects) do
    worst = suspect.index == finding.worst and suspect or worst
  end
  local fields
  if not finding.failed then
    fields = worth.assess(run, finding)
  elseif not reversible then
    fields = diagnosis.of_invariance(suspects, worst)
  else
    local flow = strongest_flow(finding.books)
    local sign = flow and diagnosis.flow_words(run.stats, flow)
      or ("the ranks of %s along the chain are not uniform"):format(worst.feature.label)
    fields = { pattern = "irreversible", headline = "the chain is not reversible: " .. sign }
    fields.statistic = flow and run.stats.list[flow.mover].name
  end
  fields.statistic = fields.statistic or worst.feature.name
  fields.p_value, fields.thinning = finding.p_value, finding.thinning
  return fields
end

---One test, with no follow-up. It runs inside with_streams.
---@param call string
---@param model table
---@param opts table
---@return ergodic.Report
local function test_once(call, model, opts)
  local reversible = opts.nsteps ~= nil
  local stats = statistics.new(call, model, opts.data, opts.seed, opts.method == "paired")
  stats.subject.step = model.stepMCMC
  if opts.kernel then
    stats.subject.step = require("ergodic.sampling.stepper").new(model, opts.kernel, { data = opts.data, call = call })
    stats.subject.step_keeps_data = true
  end
  local run = session.new(stats, opts)
  local finding = METHODS[opts.method].run(run, reversible)
  local fields = run.fault and diagnosis.of_fault(run.fault) or interpret(run, assert(finding), reversible)
  fields.verdict, fields.p_value = fields.verdict or "fail", fields.p_value or 0
  fields.title = reversible and "MCMC reversibility test" or "MCMC test"
  fields.replicates, fields.steps = run.replicates, run.steps
  fields.seed, fields.level, fields.method = opts.seed, opts.level, opts.method
  return report.new(fields)
end

---@param call string
---@param model table
---@param opts table
---@return ergodic.Report
local function test_and_follow_up(call, model, opts)
  local result = test_once(call, model, opts)
  if result.verdict == "fail" then
    follow_up.explain(result, opts, function(other) return test_once(call, model, other) end)
  end
  return result
end

---@param call string
---@param model any
---@param given any
---@param rules table<string, ergodic.Rule>
---@return ergodic.Report
local function run_test(call, model, given, rules)
  local opts = settings.check(call, given, rules)
  model = check_model(call, model, opts)
  local ok, result = pcall(guard.call, core.streams(opts.seed, "test"), test_and_follow_up, call, model, opts)
  if ok then
    return result
  elseif type(result) == "string" and not result:find(call .. ":", 1, true) and not result:find("interrupted!") then
    local no_data = model.gendata and "" or "the model has no gendata, so the data were nil; "
    local context = ("\n  (in %s; %sreplay with seed = %d)"):format(call, no_data, opts.seed)
    local message_end = result:find("\nstack traceback:", 1, true) or #result + 1
    result = result:sub(1, message_end - 1) .. context .. result:sub(message_end)
  end
  error(result, 0)
end

---Tests that a sampler keeps the posterior, and returns the report whatever the verdict.
---It takes the same model and options as `mc.expect_mcmc`.
---```lua
---local result = mc.check_mcmc(model, { thinning = 10 })
---print(result.verdict, result.statistic)
---```
---@param model table
---@param opts? table
---@return ergodic.Report
function mcmc.check_mcmc(model, opts)
  return run_test("mc.check_mcmc", model, opts, INVARIANCE_RULES)
end

---Tests that a sampler keeps the posterior. Returns the report on a pass, and raises it otherwise.
---Each replicate draws a state from `genprior()` and data from `gendata(state, data)`, and runs
---`stepMCMC(state, data, steps)`. The statistics are the model's `test(state, data)`, or else defaults.
---
---Options:
---- `thinning` (chosen from pilot chains): steps per replicate
---- `kernel` (the model's `stepMCMC`): a built-in kernel, to test the model's densities against its simulators
---- `joint` (false): draw new data between any two steps
---- `method` ("paired"): "gandy_scott" is the published two-sample test
---- `data` (nil): handed to `gendata`, for covariates and sizes
---- `level` (1e-5): the most chance that a correct sampler fails
---- `n` (1000): replicates before the first chance to pass; four times as many catch bugs half the size
---- `maxseqsteps` (7): the most looks; the paired method stops after n * 2^(maxseqsteps - 1) replicates
---- `incn` (4): how much larger the published test's later looks are
---- `seed` (from the current stream)
---- `workers` (1): forked processes; the report is the same for any number
---```lua
---mc.expect_mcmc(model, { thinning = 10 })
---```
---@param model table
---@param opts? table
---@return ergodic.Report
function mcmc.expect_mcmc(model, opts)
  return report.expect(run_test("mc.expect_mcmc", model, opts, INVARIANCE_RULES))
end

---Tests that a sampler is reversible, and returns the report whatever the verdict.
---It takes the same model and options as `mc.expect_mcmc_reversible`.
---```lua
---print(mc.check_mcmc_reversible(model))
---```
---@param model table
---@param opts? table
---@return ergodic.Report
function mcmc.check_mcmc_reversible(model, opts)
  return run_test("mc.check_mcmc_reversible", model, opts, REVERSIBLE_RULES)
end

---Tests that a sampler is reversible with respect to the posterior, which implies that it keeps it.
---Returns the report on a pass, and raises it otherwise. A systematic scan is correct, but fails this test.
---
---Options, beside those of `mc.expect_mcmc` other than `joint`:
---- `nsteps` (10): states in each replicate's chain
---- `thinning` (1 in most replicates, and chosen from pilot chains in the rest): steps between those states
---- `p` (1): the chance that a move is made by the kernel, and not by drawing new data
---- `method` ("paired"): "gandy_scott" is the published rank test
---```lua
---mc.expect_mcmc_reversible(model, { thinning = 10, nsteps = 10 })
---```
---@param model table
---@param opts? table
---@return ergodic.Report
function mcmc.expect_mcmc_reversible(model, opts)
  return report.expect(run_test("mc.expect_mcmc_reversible", model, opts, REVERSIBLE_RULES))
end

return mcmc
