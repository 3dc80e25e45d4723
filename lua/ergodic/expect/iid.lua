-- Tests of independent draws, and of p-values that the user computes.

local chisq = require "ergodic.expect.iid.chisq"
local ks = require "ergodic.expect.iid.ks"
local mean_test = require "ergodic.expect.iid.mean"
local pvalues_test = require "ergodic.expect.iid.pvalues"
local report = require "ergodic.expect.report"

local iid = {}

---Tests that a sampler's draws follow a cdf, by Kolmogorov-Smirnov. Returns the report of a pass, and raises otherwise.
---
---Draws may round to the end of the support, and the cdf may have jumps. One NaN or one draw outside the
---support fails.
---
---Options: `level` (1e-5), `n` (1000; draws in the first look), `maxseqsteps` (7), `incn` (4), `seed`.
---
---```lua
---mc.expect_mc_iid_ks(
---  function(n) return mc.exponential.draw(2, n) end,
---  function(x) return 1 - math.exp(-2 * x) end, { seed = 1 })
---```
---@param sampler fun(n: integer): number[] returns n independent draws
---@param cdf fun(x: number): number
---@param opts? table
---@return ergodic.Report
function iid.expect_mc_iid_ks(sampler, cdf, opts)
  return report.expect(ks("mc.expect_mc_iid_ks", sampler, cdf, opts))
end

---Like `mc.expect_mc_iid_ks`, but returns the report whatever its verdict.
---
---```lua
---print(mc.check_mc_iid_ks(
---  function(n) return mc.normal.draw(0, 1.3, n) end,
---  function(x) return mc.normal.cdf(x, 0, 1) end, { seed = 1 }))
---```
---@param sampler fun(n: integer): number[]
---@param cdf fun(x: number): number
---@param opts? table
---@return ergodic.Report
function iid.check_mc_iid_ks(sampler, cdf, opts)
  return ks("mc.check_mc_iid_ks", sampler, cdf, opts)
end

---Tests that a sampler of whole numbers has the given probabilities. Returns the report of a pass, and raises
---otherwise.
---
---The level holds however small the cells are. One value outside the cells, or of probability 0, fails.
---
---Options: `first` (0; the value whose probability is `prob[1]`), `level` (1e-5), `n` (1000, or five for each cell
---that matters if that is more), `maxseqsteps` (7), `incn` (4), `seed`.
---
---```lua
---mc.expect_mc_iid_chisq(function(n) return mc.binomial.draw(2, 0.5, n) end, { 0.25, 0.5, 0.25 }, { seed = 1 })
---```
---@param sampler fun(n: integer): number[] returns n independent draws
---@param prob number[] the probabilities of consecutive whole numbers; they sum to 1
---@param opts? table
---@return ergodic.Report
function iid.expect_mc_iid_chisq(sampler, prob, opts)
  return report.expect(chisq("mc.expect_mc_iid_chisq", sampler, prob, opts))
end

---Like `mc.expect_mc_iid_chisq`, but returns the report whatever its verdict.
---
---```lua
---print(mc.check_mc_iid_chisq(function(n) return mc.integer.draw(1, 3, n) end, { 0.3, 0.3, 0.4 }, { first = 1 }))
---```
---@param sampler fun(n: integer): number[]
---@param prob number[]
---@param opts? table
---@return ergodic.Report
function iid.check_mc_iid_chisq(sampler, prob, opts)
  return chisq("mc.check_mc_iid_chisq", sampler, prob, opts)
end

---Tests that a sampler's draws have the given mean. Returns the report of a pass, and raises otherwise.
---
---With `bounds` the level is exact, and a draw outside them fails. Without, it allows for skew and heavy tails, but
---no test can allow for values too rare to have been seen. The report's `guarantee` is `"exact"` or
---`"approximate"`; it also has the sample's `mean` and `se`.
---
---Options: `bounds` (`{ lo, hi }`), `level` (1e-5), `n` (1000; draws in the first look), `incn` (4; the second look
---has `n * incn` draws, and later ones double), `maxseqsteps` (7), `seed`.
---
---```lua
---mc.expect_mc_iid_mean(function(n) return mc.beta.draw(2, 6, n) end, 0.25, { bounds = { 0, 1 }, seed = 1 })
---```
---@param sampler fun(n: integer): number[] returns n independent draws
---@param mean number
---@param opts? table
---@return ergodic.Report
function iid.expect_mc_iid_mean(sampler, mean, opts)
  return report.expect(mean_test("mc.expect_mc_iid_mean", sampler, mean, opts))
end

---Like `mc.expect_mc_iid_mean`, but returns the report whatever its verdict.
---
---```lua
---print(mc.check_mc_iid_mean(function(n) return mc.gamma.draw(2, 1, n) end, 2.2))
---```
---@param sampler fun(n: integer): number[]
---@param mean number
---@param opts? table
---@return ergodic.Report
function iid.check_mc_iid_mean(sampler, mean, opts)
  return mean_test("mc.check_mc_iid_mean", sampler, mean, opts)
end

---Repeats your own test on fresh samples until it is clear, so that a wrong fail is as rare as `level` at little
---cost. Returns the report of a pass, and raises otherwise.
---
---Options: `level` (1e-5), `n` (1000; passed at the first look), `incn` (4; `n * incn` is passed at later ones),
---`maxseqsteps` (7), `seed`.
---
---```lua
---mc.expect_mc_test(function(n)
---  local z = mc.sum(mc.normal.draw(0, 1, n)) / math.sqrt(n)
---  return 2 * mc.normal.sf(math.abs(z), 0, 1)
---end, { seed = 1 })
---```
---@param pvalues fun(n: integer): number|table a p-value from n fresh samples, or an array or named table of them
---@param opts? table
---@return ergodic.Report
function iid.expect_mc_test(pvalues, opts)
  return report.expect(pvalues_test("mc.expect_mc_test", pvalues, opts))
end

---Like `mc.expect_mc_test`, but returns the report whatever its verdict.
---
---```lua
---print(mc.check_mc_test(function() return { centre = 0.4, tails = 1e-9 } end))
---```
---@param pvalues fun(n: integer): number|table
---@param opts? table
---@return ergodic.Report
function iid.check_mc_test(pvalues, opts)
  return pvalues_test("mc.check_mc_test", pvalues, opts)
end

return iid
