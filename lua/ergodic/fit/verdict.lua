-- Decides whether a fit can be trusted. Each check adds problems, which deny that, or milder notes.

local core = require "ergodic.core"
local format = require "ergodic.base.format"
local quantities = require "ergodic.fit.quantities"
local text = require "ergodic.fit.text"

local verdict = {}

local MOST_RHAT, LEAST_ESS_PER_CHAIN, LEAST_BFMI = quantities.MOST_RHAT, quantities.LEAST_ESS_PER_CHAIN, 0.3
-- Among many healthy quantities, chance alone takes a few a little past the limit on R-hat.
local CHANCE_RHAT, CHANCE_SHARE = 1.02, 0.05
-- The log density mixes more slowly than the parameters even in a healthy fit.
local DENSITY_RHAT, DENSITY_ESS_PER_CHAIN = 1.05, 25
-- A stray divergence is harmless only if nothing mixes slowly, as the scale of a funnel does.
local STRAY_DIVERGENCE_SHARE, BRISK_ESS_SHARE = 0.001, 0.2
local MOST_SATURATED_SHARE, MOST_SHARE_ON_BOUND = 0.1, 0.001

local RUN_LONGER = "Take more draws, with fit:extend(n), or a longer warmup."
local REPARAMETERISE = "Write hierarchical parameters non-centred (x = mu + sigma * z), "
  .. "or take smaller steps with mc.nuts{ acceptance = 0.95 }."

---@class ergodic.Finding
---@field kind string
---@field message string
---@field advice string
---@field names string[]
local Finding = { __tostring = function(self) return format.wrap(self.message .. " " .. self.advice) end }

---@class ergodic.Verdict
---@field converged boolean
---@field headline string
---@field problems ergodic.Finding[]
---@field notes ergodic.Finding[]
local Verdict = { __tostring = text.verdict }

---What the checks look at, and what they have found.
---@class ergodic.Examination
---@field fit ergodic.Fit
---@field chains ergodic.Draws[]
---@field quantities ergodic.Quantity[]
---@field problems ergodic.Finding[]
---@field notes ergodic.Finding[]
local Examination = {}
Examination.__index = Examination

---@param is_problem boolean
---@param kind string
---@param message string
---@param advice string
---@param names? string[]
function Examination:add(is_problem, kind, message, advice, names)
  local finding = { kind = kind, message = message, advice = advice, names = names or {} }
  table.insert(is_problem and self.problems or self.notes, setmetatable(finding, Finding))
end

---The names that pass a test, and the first such quantity.
---@param test fun(quantity: ergodic.Quantity): any
---@return string[], ergodic.Quantity?
function Examination:select(test)
  local names, first = {}, nil
  for _, quantity in ipairs(self.quantities) do
    if test(quantity) then
      names[#names + 1], first = quantity.name, first or quantity
    end
  end
  return names, first
end

---The extreme of a field over the quantities that vary, or `start` if none has it.
---@param pick fun(a: number, b: number): number
---@param field string
---@param start number
---@return number
function Examination:extreme(pick, field, start)
  for _, quantity in ipairs(self.quantities) do
    start = pick(start, quantity[field] or start)
  end
  return start
end

---@param self ergodic.Examination
local function check_finite(self)
  local names = self:select(function(quantity) return quantity.not_finite end)
  if names[1] then
    self:add(true, "not_finite", ("Some draws of %s are not finite."):format(format.list(names)),
      "Look for an overflow, a log of 0 or a division by 0 in the model or its step.", names)
  end
end

---@param self ergodic.Examination
local function check_movement(self)
  local names = self:select(function(quantity) return quantity.stuck end)
  local moving = self:select(function(quantity) return quantity.shows_state and quantity.varies end)
  local still = self:select(function(quantity) return quantity.shows_state and quantity.still_chains end)
  if not moving[1] then
    names = still
  end
  if names[1] then
    self:add(true, "stuck", ("Stuck: in at least one chain, %s never moved."):format(format.list(names)),
      "Make the proposals smaller, and see that some step updates each parameter. "
      .. "Give one that should not move in `fixed`, or declare it mc.discrete().", names)
  end
end

---@param self ergodic.Examination
local function check_cycles(self)
  local names, first = self:select(function(quantity) return quantity.shows_state and quantity.period end)
  if first then
    self:add(true, "periodic",
      ("The chain is periodic: the values of %s repeat every %d draws."):format(format.list(names), first.period),
      "A cycle never forgets its start: let the step sometimes stay put, or update a random part of the state.", names)
  end
end

---@param self ergodic.Examination
local function check_twins(self)
  local names, first = self:select(function(quantity)
    return quantity.shows_state and quantity.twin and not quantity.period
  end)
  if first then
    self:add(true, "identical_streams",
      ("Chains %d and %d move in step, as if they shared identical random numbers, so their agreement proves nothing.")
      :format(first.twin, first.other_twin),
      "Draw from mc's distributions or math.random, and do not seed them inside a step.", names)
  end
end

---How many of a quantity's draws are the last number or two before a bound.
---@param self ergodic.Examination
---@param quantity? ergodic.Quantity
---@param bound number
---@return integer
local function draws_beside(self, quantity, bound)
  local rounding = 2 ^ -51 * math.abs(bound) + 1e-323
  local low, high, count = bound - rounding, bound + rounding, 0
  if quantity and quantity.least < high and quantity.greatest >= low then
    local column = #self.fit.sampler + quantity.index
    for _, draws in ipairs(self.chains) do
      count = count + core.column_total(draws, column, low) - core.column_total(draws, column, high)
    end
  end
  return count
end

---A density that rises without limit at a bound has mass beyond the last number before it.
---@param self ergodic.Examination
local function check_bounds(self)
  local by_index, pressed, most = {}, {}, 0
  for _, quantity in ipairs(self.quantities) do
    by_index[quantity.index] = quantity
  end
  for _, bound in ipairs(self.fit.bounds or {}) do
    for index = bound.first, math.min(bound.last, self.fit.parameters) do
      local count = draws_beside(self, by_index[index], bound.at)
      pressed[index], most = pressed[index] or count > 0, math.max(most, count)
    end
  end
  if most > 0 then
    local names = self:select(function(quantity) return pressed[quantity.index] end)
    self:add(most > MOST_SHARE_ON_BOUND * self.fit:size(), "on_bound",
      ("Some draws of %s are as near a bound as numbers can be, so the mass that lies nearer is missed.")
      :format(format.list(names)),
      "Use a prior that is less steep there, or sample the logit or log as an mc.real.", names)
  end
end

---@param self ergodic.Examination
local function check_rhat(self)
  local names = self:select(function(quantity) return (quantity.rhat or 1) > MOST_RHAT end)
  if not names[1] then
    return
  end
  local worst = self:extreme(math.max, "rhat", 1)
  local varying = #self:select(function(quantity) return quantity.rhat end)
  local by_chance = worst <= CHANCE_RHAT and #names <= CHANCE_SHARE * varying
  local message = ("R-hat is above %g for %s (up to %.3f)"):format(MOST_RHAT, format.list(names), worst)
  self:add(not by_chance, "rhat",
    message .. (by_chance and (", as chance allows among %d."):format(varying) or ": the chains disagree."),
    worst > 1.5 and 'See fit:plot("trace") for chains that stay apart: the posterior may have several modes.'
    or RUN_LONGER, names)
end

---@param self ergodic.Examination
local function check_ess(self)
  local wanted = LEAST_ESS_PER_CHAIN * #self.chains
  local names = self:select(function(quantity) return quantity.ess and quantity.ess < wanted end)
  if names[1] then
    self:add(true, "ess", ("The effective sample size (ESS) is below %d for %s (down to %s)."):format(
      wanted, format.list(names), format.ess(self:extreme(math.min, "ess", wanted))), RUN_LONGER, names)
  elseif self:select(function(quantity) return quantity.varies and not quantity.ess end)[1] then
    self:add(true, "too_short", "The chains are too short to judge.", RUN_LONGER)
  end
end

---The log density can show what no single parameter does.
---@param self ergodic.Examination
local function check_density(self)
  local column = self.fit:sampler_column("lp__")
  if not column or self.problems[1] then
    return
  end
  local row = core.summarize_columns(self.chains, column, 1)[1]
  local varies = row.ess_bulk and row.sd > 1e-6
  if varies and (row.rhat > DENSITY_RHAT or row.ess_bulk < DENSITY_ESS_PER_CHAIN * #self.chains) then
    self:add(true, "log_density", ("The log density has not settled: its R-hat is %.3f and its ESS %s.")
      :format(row.rhat, format.ess(row.ess_bulk)), RUN_LONGER)
  end
end

---@param self ergodic.Examination
local function check_divergences(self)
  local count, size = self.fit.divergences, self.fit:size()
  if count == 0 then
    return
  end
  local stray = count <= STRAY_DIVERGENCE_SHARE * size * self.fit.thin
    and self:extreme(math.min, "ess", size) >= BRISK_ESS_SHARE * size
  self:add(not stray, "divergences", format.count(count, "divergence") .. (stray
    and ", too few to matter where everything else mixes well."
    or ": the sampler could not enter part of the posterior, so the draws may be biased."), REPARAMETERISE)
end

---The mean squared change of the energy over its variance, which is 2 (1 - autocorrelation).
---@param self ergodic.Examination
local function check_energy(self)
  local column, least = self.fit:sampler_column("energy__"), math.huge
  for _, draws in ipairs(column and self.chains or {}) do
    local rho = draws:rows() > 1 and core.autocorrelation({ draws }, column, 1)[1]
    least = math.min(least, rho and 2 * (1 - rho) or least)
  end
  if least < LEAST_BFMI then
    self:add(true, "bfmi", ("E-BFMI is %.2f, below %g: the energy changes too slowly to reach the tails.")
      :format(least, LEAST_BFMI), REPARAMETERISE)
  end
end

---@param self ergodic.Examination
local function check_depth(self)
  local column, count = self.fit:sampler_column("treedepth__"), 0
  for _, draws in ipairs(column and self.chains or {}) do
    count = count + core.column_total(draws, column, self.fit.max_depth)
  end
  if count > 0 then
    self:add(count > MOST_SATURATED_SHARE * self.fit:size(), "tree_depth",
      ("%s reached the limit of %d on tree depth."):format(format.count(count, "draw"), self.fit.max_depth),
      ("Look for parameters that the data leave free, or allow mc.nuts{ max_depth = %d }.")
      :format(self.fit.max_depth + 2))
  end
end

---@param self ergodic.Examination
local function check_run(self)
  local fit, shortest = self.fit, math.maxinteger
  for _, draws in ipairs(self.chains) do
    shortest = math.min(shortest, draws:rows())
  end
  if fit.interrupted then
    self:add(false, "interrupted", "The run was stopped early.", RUN_LONGER)
  end
  if fit.note then
    self:add(false, "processor", fit.note, "Resume on one type of processor to keep every bit.")
  end
  if shortest * #self.chains < fit:size() then
    self:add(false, "uneven", ("The chains differ in length; R-hat and ESS use the first %s of each.")
      :format(format.count(shortest, "draw")), RUN_LONGER)
  elseif #self.chains == 1 then
    self:add(false, "one_chain", "A single chain cannot show that it has missed a mode.", "Run four chains.")
  end
  if fit.invalid > 0 then
    self:add(false, "invalid", ("%s met an invalid parameter or a NaN density, and counted as rejected.")
      :format(format.count(fit.invalid, "proposal")), "Declare each parameter's constraint in `params`.")
  end
end

-- Causes come before their symptoms.
local CHECKS = {
  check_finite, check_movement, check_cycles, check_twins, check_bounds, check_divergences, check_energy,
  check_depth, check_rhat, check_ess, check_density, check_run,
}

---@param self ergodic.Examination
---@return string
local function headline(self)
  if self.problems[1] then
    return "NOT CONVERGED: do not trust these draws."
  end
  return ("Converged: R-hat is at most %.3f, and every effective sample size at least %s."):format(
    self:extreme(math.max, "rhat", 1), format.ess(self:extreme(math.min, "ess", self.fit:size())))
end

---@param fit ergodic.Fit
---@return ergodic.Verdict
function verdict.judge(fit)
  local self = setmetatable({ fit = fit, problems = {}, notes = {} }, Examination)
  if fit:size() <= #fit.chains then
    self:add(true, "too_short", "The chains are too short to judge.", RUN_LONGER)
  else
    self.chains, self.quantities = fit:filled_chains(), quantities.ranked(fit)
    for _, check in ipairs(CHECKS) do
      check(self)
    end
  end
  return setmetatable({
    converged = not self.problems[1], headline = headline(self), problems = self.problems, notes = self.notes,
  }, Verdict)
end

return verdict
