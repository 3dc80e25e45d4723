-- The published sequential rule around the user's own test.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local report = require "ergodic.expect.report"
local sequential = require "ergodic.expect.sequential"
local settings = require "ergodic.expect.settings"

---@param call string
---@param n integer
---@param returned table
---@return (integer|string)[]
local function sorted_keys(call, n, returned)
  local keys, positions = {}, 0
  for key in next, returned do
    if type(key) ~= "string" and math.type(key) ~= "integer" then
      errors.raise("%s: pvalues(%d) returned a table with %s as a key", call, n, errors.describe(key))
    end
    keys[#keys + 1] = key
    positions = positions + (type(key) == "number" and 1 or 0)
  end
  table.sort(keys, core.key_before)
  if #keys == 0 then
    errors.raise("%s: pvalues(%d) returned no p-values", call, n)
  elseif positions > 0 and (keys[1] ~= 1 or keys[positions] ~= positions) then
    errors.raise("%s: pvalues(%d) returned an array with a gap; a p-value is nil", call, n)
  end
  return keys
end

---@param call string
---@param n integer
---@param returned any
---@return number[] p_values
---@return string[] names
local function read_p_values(call, n, returned)
  if returned == nil then
    errors.raise("%s: pvalues(%d) must return a p-value or an array of them, got nil", call, n)
  elseif type(returned) ~= "table" then
    returned = { p = returned }
  end
  local p_values, names = {}, {}
  for index, key in ipairs(sorted_keys(call, n, returned)) do
    local value = returned[key]
    names[index] = type(key) == "number" and ("p[%d]"):format(key) or tostring(key)
    if type(value) ~= "number" or not (value >= 0 and value <= 1) then
      errors.raise("%s: pvalues(%d) must return p-values from 0 to 1, but %s is %s", call, n, names[index],
        errors.describe(value))
    end
    p_values[index] = value
  end
  return p_values, names
end

---@param call string
---@param pvalues any
---@param given any
---@return ergodic.Report
return function(call, pvalues, given)
  options.check_value(call, "pvalues", pvalues, options.required(options.typed("function")))
  local opts = settings.check(call, given)
  local streams = core.streams(opts.seed, "p-values")
  local p_values, names, size
  local outcome = sequential.run(opts, function(n)
    p_values, names = read_p_values(call, n, core.with_streams(streams, pvalues, n))
    size = n
    return p_values
  end)
  local name = names[outcome.worst]
  local among = #names > 1 and (", the smallest of %d"):format(#names) or ""
  return report.new{
    title = "sequential test",
    verdict = outcome.failed and "fail" or "pass",
    headline = outcome.failed and name .. " is too small to be chance" or "the p-values are consistent with chance",
    details = { ("at look %d, with n = %d, %s is %.3g%s"):format(outcome.stages, size, name, p_values[outcome.worst],
      among) },
    statistic = name, p_value = outcome.p_value, replicates = outcome.replicates, seed = opts.seed, level = opts.level,
  }
end
