-- Further tests that narrow a failure down. They add to its report, and never change its verdict.

local core = require "ergodic.core"
local tables = require "ergodic.base.tables"

local follow_up = {}

local ONLY_REVERSIBILITY = {
  "Only reversibility failed: mc.expect_mcmc passes, so the chain seems to keep its target.",
  "A systematic scan, or any fixed order of updates, does this and is not wrong. Test it with mc.expect_mcmc.",
  "If the sampler should be reversible, look for updates in a fixed order, or a direction that is remembered.",
}

---A chain that is not reversible may or may not be wrong, and the invariance test tells which.
---@param result table
---@param opts table
---@param test fun(opts: table): table
---@return table opts of the test that explains the failure
local function check_invariance(result, opts, test)
  local steps = opts.thinning and opts.thinning * (opts.nsteps - 1)
  local invariance_opts = tables.merged(opts, { method = "paired", thinning = steps })
  invariance_opts.nsteps, invariance_opts.p = nil, nil
  local invariance = test(invariance_opts)
  result.steps = result.steps + invariance.steps
  if invariance.verdict ~= "fail" then
    tables.extend(result.details, ONLY_REVERSIBILITY)
    return opts
  end
  for _, field in ipairs({ "statistic", "pattern", "headline", "details", "picture" }) do
    result[field] = invariance[field]
  end
  table.insert(result.details, 1, "This is more than a lack of reversibility: mc.expect_mcmc fails too.")
  return invariance_opts
end

---@param part table|function
---@param number integer
---@return string
local function part_name(part, number)
  if type(part) ~= "function" then
    return ("part %d (%s)"):format(number, part)
  end
  local place = core.defined_at(part)
  return ("part %d (%s)"):format(number, place and "the function at " .. place or "a C function")
end

---Each part of a Gibbs sampler must keep the target by itself.
---@param result table
---@param opts table
---@param test fun(opts: table): table
local function check_parts(result, opts, test)
  local lines, broken = { "The parts of mc.gibbs, each tested alone:" }, {}
  result.parts = {}
  for number, part in ipairs(opts.kernel.parts) do
    local alone, name = test(tables.merged(opts, { kernel = part })), part_name(part, number)
    result.parts[number], result.steps = alone, result.steps + alone.steps
    if alone.verdict == "fail" then
      broken[#broken + 1], result.part = name, result.part or number
      lines[#lines + 1] = ("  %s fails: %s"):format(name, alone.headline)
    end
  end
  if #broken > 0 then
    result.headline = ("%s; the fault is in %s"):format(result.headline, table.concat(broken, " and "))
  end
  local sound = #opts.kernel.parts - #broken
  if #broken == 0 then
    lines[#lines + 1] = "  none fails."
  elseif sound > 0 then
    lines[#lines + 1] = sound == 1 and "  the other does not." or "  the others do not."
  end
  tables.extend(result.details, lines)
end

---@param result table the report of a failure
---@param opts table the options of the test that failed
---@param test fun(opts: table): table runs one more test of the same model
function follow_up.explain(result, opts, test)
  if result.pattern == "irreversible" then
    opts = check_invariance(result, opts, test)
  end
  if type(opts.kernel) == "table" and opts.kernel.parts then
    check_parts(result, opts, test)
  end
end

return follow_up
