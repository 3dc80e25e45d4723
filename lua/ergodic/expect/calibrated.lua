-- Simulation-based calibration: the state that made the data should look like one more draw from their fit.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local evidence = require "ergodic.expect.calibrated.evidence"
local fitter = require "ergodic.expect.calibrated.fitter"
local guard = require "ergodic.base.guard"
local models = require "ergodic.model"
local options = require "ergodic.base.options"
local patience = require "ergodic.expect.patience"
local replicate = require "ergodic.expect.calibrated.replicate"
local report = require "ergodic.expect.report"
local settings = require "ergodic.expect.settings"
local statistics = require "ergodic.expect.statistics"
local tables = require "ergodic.base.tables"
local workers = require "ergodic.base.workers"

local REPLICATES_PER_CHECK = 10
local FAILURES_OF_A_BROKEN_FIT = 20

local RULES = tables.merged(fitter.rules, { data = options.anything, max_failed = options.within(0, 1, 0.1) })

local calibrated = {}

---@class ergodic.CalibrationRun
---@field setup ergodic.Calibration
---@field evidence ergodic.CalibrationEvidence
---@field replicates integer
---@field steps integer
---@field failed integer
---@field look integer
---@field first_failure? string
---@field invalid? string
---@field always_repeated? boolean
---@field lacking? string a statistic that a draw lacked in every replicate so far, or ""
---@field decision? "pass"|"fail"|"continue"|"undecided"

---@param opts table
---@param look integer
---@return integer replicates by the end of that look
local function look_end(opts, look)
  return (opts.n + 1) // 2 << (look - 1)
end

---@param run ergodic.CalibrationRun
---@param outcome ergodic.CalibrationOutcome
local function record(run, outcome)
  run.replicates, run.steps = run.replicates + 1, run.steps + outcome.steps
  if outcome.kind == "compared" then
    run.evidence:add(outcome.contrasts, outcome.summaries)
    run.always_repeated = run.always_repeated ~= false and outcome.repeated
    run.lacking = (run.lacking or outcome.text) == outcome.text and outcome.text or ""
  elseif outcome.kind == "invalid" then
    run.invalid = ("in replicate %d, %s"):format(run.replicates, outcome.text)
  else
    run.failed = run.failed + 1
    run.first_failure = run.first_failure or ("in replicate %d: %s"):format(run.replicates, outcome.text)
  end
end

---@param run ergodic.CalibrationRun
---@return "pass"|"fail"|"continue"|"undecided"
local function decide(run)
  local opts = run.setup.opts
  local look_ends = run.replicates == look_end(opts, run.look)
  if run.invalid then
    return "fail"
  elseif run.failed == run.replicates then
    if look_ends or run.failed == FAILURES_OF_A_BROKEN_FIT then
      errors.raise("%s: every fit failed; the first, %s", run.setup.call, run.first_failure)
    end
  elseif look_ends or run.replicates % REPLICATES_PER_CHECK == 0 then
    local finding = run.evidence:weigh()
    if finding.p_value <= opts.level then
      return "fail"
    elseif look_ends then
      run.look = run.look + 1
      return patience.judge(opts, run.look - 1, finding.worst and finding.suspicion or 0)
    end
  end
  return "continue"
end

---@param run ergodic.CalibrationRun
---@param finding ergodic.CalibrationFinding
---@return table fields of the report
local function explain_failure(run, finding)
  if run.lacking ~= "" then
    return {
      statistic = run.lacking, headline = ("the fit's states have no %s"):format(run.lacking),
      details = { "fit(data) must return states of the shape that genprior returns" },
    }
  end
  local worst = run.evidence:describe(assert(finding.worst))
  local plainest = finding.first and run.evidence:describe(finding.first) or worst
  local details = { plainest.measurement }
  details[2] = worst.measurement ~= plainest.measurement and worst.measurement or nil
  details[#details + 1] = "likely causes: " .. plainest.causes
  if run.always_repeated then
    details[#details + 1] = "fitting the same data twice gave the same draws; if the fit sets a seed, remove it"
  end
  return { statistic = worst.statistic, headline = plainest.fault, details = details, picture = plainest.picture }
end

---@param run ergodic.CalibrationRun
---@return table fields of the report
local function conclude(run)
  local finding = run.evidence:weigh()
  if run.invalid then
    return { verdict = "fail", headline = run.invalid, statistic = "state", p_value = 0, details = {} }
  elseif not finding.worst then
    return { verdict = "untested", headline = "no statistic told a draw from the true state", details = {} }
  elseif run.decision == "fail" then
    local fields = explain_failure(run, finding)
    fields.verdict, fields.p_value = "fail", finding.p_value
    return fields
  end
  local worst, max_failed = run.evidence:describe(finding.worst), run.setup.opts.max_failed
  local verdict, headline = "untested", ("it looks as if %s, but the looks ran out; raise n"):format(worst.fault)
  if run.failed > max_failed * run.replicates then
    headline = ("more than max_failed = %g of the replicates had a failed fit"):format(max_failed)
  elseif run.decision == "pass" then
    verdict, headline = "pass", "the true states look like draws from their fits"
  end
  return {
    verdict = verdict, headline = headline, statistic = worst.statistic, p_value = finding.p_value,
    details = { "at worst, " .. worst.measurement },
  }
end

---@param setup ergodic.Calibration
---@return ergodic.Report
local function calibrate(setup)
  local opts = setup.opts
  local stats = statistics.new(setup.call, setup.model, opts.data, opts.seed, true)
  local summary_names = tables.slice(stats.columns, stats.plain + 1)
  setup.statistics = stats
  ---@type ergodic.CalibrationRun
  local run = {
    setup = setup, evidence = evidence.new(stats.names, stats.plain, summary_names),
    replicates = 0, steps = 0, failed = 0, look = 1,
  }
  workers.run{
    workers = opts.workers,
    jobs = look_end(opts, opts.maxseqsteps),
    work = function(number) return replicate.run(setup, number) end,
    take = function(_, outcome)
      record(run, outcome)
      run.decision = decide(run)
      return run.decision ~= "continue"
    end,
  }

  local fields = conclude(run)
  if run.failed > 0 then
    table.insert(fields.details, ("%d of %d replicates had a failed fit and were left out; the first, %s"):format(
      run.failed, run.replicates, run.first_failure:match("[^\n]*")))
  end
  fields.title, fields.seed, fields.level = "calibration", opts.seed, opts.level
  fields.replicates, fields.steps, fields.failed_fits = run.replicates, run.steps, run.failed
  return report.new(fields)
end

---@param call string
---@param model any
---@param given any
---@return ergodic.Report
local function run_test(call, model, given)
  options.check_type(call, "the model", model, "table")
  model = models.check(call, model)
  for _, name in ipairs({ "genprior", "gendata" }) do
    options.check_type(call, "model." .. name, model[name], "function")
  end
  local opts = settings.check(call, given, RULES)
  local setup = { call = call, model = model, opts = opts, fit = fitter.new(call, model, opts) }
  return guard.call(core.streams(opts.seed, "calibration"), calibrate, setup)
end

---Tests a whole fit, warm-up and adaptation included, by simulation-based calibration. Returns the report of a pass,
---and raises otherwise.
---
---Each replicate simulates data from `genprior` and `gendata`, fits them twice, and compares the true state with the
---draws. The level holds with autocorrelated draws and ties. The report counts `failed_fits`.
---
---Options: `fit` (your own `fit(data)`, which returns an array of states or a fit). Without it, `kernel`, `warmup`,
---`init` and `compile` (as in `mc.sample`), `draws` (20) and `thin` (5). Also `data` (handed to `gendata`),
---`max_failed` (0.1; the share of replicates whose fit may raise an error), `level` (1e-5), `n` (1000; fits in the
---first look, and each later look doubles the total), `maxseqsteps` (7), `seed` and `workers`.
---
---```lua
---mc.expect_calibrated({
---  genprior = function() return mc.normal.draw(0, 1) end,
---  gendata = function(mu) return mc.normal.draw(mu, 1, 5) end,
---  logprior = function(mu) return mc.normal.logpdf(mu, 0, 1) end,
---  loglik = function(mu, y) return mc.normal.logpdf(y, mu, 1) end,
---}, { kernel = mc.slice{}, n = 200, seed = 1 })
---```
---@param model table
---@param opts? table
---@return ergodic.Report
function calibrated.expect_calibrated(model, opts)
  return report.expect(run_test("mc.expect_calibrated", model, opts))
end

---Like `mc.expect_calibrated`, but returns the report whatever its verdict.
---
---```lua
---print(mc.check_calibrated({
---  genprior = function() return mc.normal.draw(0, 1) end,
---  gendata = function(mu) return mc.normal.draw(mu, 1) end,
---}, { fit = function(y) return mc.normal.draw(y, 1, 20) end })) -- forgets the prior
---```
---@param model table
---@param opts? table
---@return ergodic.Report
function calibrated.check_calibrated(model, opts)
  return run_test("mc.check_calibrated", model, opts)
end

return calibrated
