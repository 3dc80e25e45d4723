-- The public module. Each name loads on first use, so that `require "ergodic"` stays quick.

if _VERSION ~= "Lua 5.4" then
  error("ergodic needs Lua 5.4, but this is " .. _VERSION .. "; run it with lua5.4", 0)
end

local core = require "ergodic.core"

---The public names that each module provides.
---@type table<string, string[]>
local providers = {
  ["ergodic.params"] = { "real", "positive", "interval", "discrete", "ordered", "simplex" },
  ["ergodic.kernels"] = { "metropolis", "adaptive_metropolis", "slice", "nuts", "gibbs" },
  ["ergodic.chain"] = { "chain", "restore" },
  ["ergodic.sample"] = { "sample", "interrupted" },
  ["ergodic.mode"] = { "mode" },
  ["ergodic.diagnostics"] = { "summarize", "autocorrelation" },
  ["ergodic.montecarlo"] = { "rejection", "inversion", "integrate", "importance" },
  ["ergodic.expect.mcmc"] = { "expect_mcmc", "check_mcmc", "expect_mcmc_reversible", "check_mcmc_reversible" },
  ["ergodic.expect.iid"] = {
    "expect_mc_iid_ks", "check_mc_iid_ks",
    "expect_mc_iid_chisq", "check_mc_iid_chisq",
    "expect_mc_iid_mean", "check_mc_iid_mean",
    "expect_mc_test", "check_mc_test",
  },
  ["ergodic.expect.bernoulli"] = { "expect_bernoulli", "check_bernoulli" },
  ["ergodic.expect.calibrated"] = { "expect_calibrated", "check_calibrated" },
  ["ergodic.files.csv"] = { "read_csv" },
  ["ergodic.files.json"] = { "read_json" },
  ["ergodic.load"] = { "load" },
  ["ergodic.plot"] = { "plot" },
}

---@class ergodic
local mc = { version = "0.1.0", seed = core.seed }

for name, value in pairs(core.distributions) do
  mc[name] = value
end

---@type table<string, string>
local provider_of = {}
for provider, names in pairs(providers) do
  for _, name in ipairs(names) do
    provider_of[name] = provider
  end
end

local lazy = {}

---@param name string
---@return any
function lazy.__index(_, name)
  local provider = provider_of[name]
  if not provider then
    return nil
  end
  local value = require(provider)[name]
  mc[name] = value
  return value
end

function lazy.__pairs()
  for name, provider in pairs(provider_of) do
    mc[name] = rawget(mc, name) or require(provider)[name]
  end
  return next, mc, nil
end

return setmetatable(mc, lazy)
