-- What surrounds the rows in one chain's file: a header and a footer.

local columns = require "ergodic.files.stan.columns"
local core = require "ergodic.core"
local states = require "ergodic.files.stan.states"

local headers = {}

headers.FORMAT_VERSION = 1

---Numbers with commas between them, whatever the locale.
---@param values number[]
---@return string
local function numbers(values)
  return core.format_numbers(core.draws_from_array(values))
end

---@param fit ergodic.Fit
---@param set table<string, true>
---@return string?
local function name_list(fit, set)
  local words = {}
  for _, name in ipairs(fit.names) do
    words[#words + 1] = set[name] and columns.word(name) or nil
  end
  return words[1] and table.concat(words, ",")
end

---@param bounds? ergodic.Bound[]
---@return string?
local function bound_list(bounds)
  local words = {}
  for i, bound in ipairs(bounds or {}) do
    words[i] = ("%d-%d:%s"):format(bound.first, bound.last, numbers { bound.at })
  end
  return words[1] and table.concat(words, ",")
end

---@param fit ergodic.Fit
---@return boolean
local function is_nuts(fit)
  return fit.sampler[3] == "stepsize__"
end

---What Stan's readers look for. They know any kernel without NUTS's columns as "fixed_param".
---@param fit ergodic.Fit
---@param chain ergodic.FitChain
---@param rows integer
---@return any[][]
local function stan_settings(fit, chain, rows)
  local nuts = is_nuts(fit) or nil
  return {
    { "stan_version_major", 2 }, { "stan_version_minor", 39 }, { "stan_version_patch", 0 },
    { "model", "ergodic_model" }, { "method", "sample" },
    { "num_samples", rows * fit.thin }, { "num_warmup", fit.warmup or 0 }, { "save_warmup", 0 }, { "thin", fit.thin },
    { "algorithm", nuts and "hmc" or "fixed_param" },
    { "engine", nuts and "nuts" }, { "max_depth", nuts and fit.max_depth }, { "metric", nuts and "diag_e" },
    { "id", chain.id }, { "seed", chain.seed or fit.seed },
  }
end

---What else a loaded fit needs to be the one that was saved.
---@param fit ergodic.Fit
---@param chain ergodic.FitChain
---@param files integer[]
---@return any[][]
local function own_settings(fit, chain, files)
  return {
    { "ergodic_format", headers.FORMAT_VERSION }, { "ergodic_files", table.concat(files, ",") },
    { "ergodic_parameters", not fit.foreign and fit.parameters or nil },
    { "ergodic_shape", fit.layout and states.describe(fit.layout) },
    { "ergodic_held", name_list(fit, fit.held) }, { "ergodic_discrete", name_list(fit, fit.discrete) },
    { "ergodic_bounds", bound_list(fit.bounds) },
    { "ergodic_kernel", fit.kernel and columns.escape(fit.kernel) }, { "ergodic_compiled", fit.compiled },
    { "ergodic_why_not_compiled", fit.why_not_compiled and columns.escape(fit.why_not_compiled) },
    { "ergodic_interrupted", fit.interrupted or nil },
    { "ergodic_acceptance", chain.acceptance and numbers { chain.acceptance } },
    { "ergodic_divergences", chain.divergences }, { "ergodic_invalid", chain.invalid },
  }
end

---Everything before the first row, for a file that will hold `rows` of them.
---@param fit ergodic.Fit
---@param chain ergodic.FitChain
---@param rows integer
---@param files integer[] the numbers of the files that are written together
---@return string
function headers.text(fit, chain, rows, files)
  local lines = {}
  for _, settings in ipairs { stan_settings(fit, chain, rows), own_settings(fit, chain, files) } do
    for _, setting in ipairs(settings) do
      lines[#lines + 1] = setting[2] ~= nil and ("# %s = %s"):format(setting[1], setting[2]) or nil
    end
  end
  lines[#lines + 1] = table.concat(columns.encode(fit.sampler, fit.names), ",")
  if is_nuts(fit) then
    local metric = chain.inverse_metric
    lines[#lines + 1] = ("# Adaptation terminated\n# Step size = %s\n# Diagonal elements of inverse mass matrix:\n# %s")
      :format(numbers { chain.step_size or 1 }, numbers(metric and metric[1] and metric or { 1 }))
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param chain ergodic.FitChain
---@return string
function headers.footer(chain)
  local warmup, sampling = chain.warmup_seconds or 0, chain.sampling_seconds or 0
  local text = table.concat({
    "# ",
    ("#  Elapsed Time: %.3f seconds (Warm-up)"):format(warmup),
    ("#                %.3f seconds (Sampling)"):format(sampling),
    ("#                %.3f seconds (Total)"):format(warmup + sampling),
    "# \n",
  }, "\n")
  return (text:gsub("([0-9])[^0-9 ]+([0-9])", "%1.%2")) -- the locale's decimal mark
end

return headers
