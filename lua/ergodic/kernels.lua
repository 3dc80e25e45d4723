-- What all kernels share. A kernel only holds its type, from kernels/, and its options; sampling/plan.lua fits it
-- to a model.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local tables = require "ergodic.base.tables"

local kernels = {}

---The warm-up of a kernel that tunes nothing.
kernels.PLAIN_WARMUP = 1000

---What a kernel asks of a run, unless the user chooses.
---@class ergodic.Demands
---@field warmup integer
---@field thin? integer when the count of draws is left open too
---@field prior_draws? integer how many its adapter can use

---A module of kernels/. Under its `name` it also holds its public constructor.
---@class ergodic.KernelType
---@field name string also that of its row in csrc/bind/chain/kernels.c
---@field rules table<string, ergodic.Rule> of its options other than `on`
---@field plan? fun(move: table, kernel: ergodic.Kernel): ergodic.Demands adds to `move` what that row reads
---@field adapts? boolean
---@field needs_gradient? boolean

---@class ergodic.Kernel
---@field type ergodic.KernelType
---@field name string
---@field options table<string, any>
---@field parts? (ergodic.Kernel|function)[]
---@field factor? number[] of `cov`, row after row
---@field depth integer
---@field count integer how many kernels and functions it holds
local Kernel = { __name = "ergodic.kernel" }

---So that `kernel = mc.slice`, without its braces, is not taken for a step of the user's.
---@type table<function, true>
local is_constructor = {}

---@param kernel_type table an ergodic.KernelType
function kernels.register(kernel_type)
  is_constructor[kernel_type[kernel_type.name]] = true
end

---@param value any
---@return boolean
function kernels.is(value)
  return getmetatable(value) == Kernel
end

kernels.rule = options.rule("a kernel such as mc.slice{}, or a function(state, data)", function(value)
  return kernels.is(value) or (type(value) == "function" and not is_constructor[value])
end)

---@param value any
---@param depth? integer
---@return string
local function show(value, depth)
  if type(value) ~= "table" or kernels.is(value) then
    return kernels.is(value) and tostring(value) or errors.describe(value)
  elseif depth or #value > 6 then
    return "{ ... }"
  end
  local entries = {}
  for i, entry in ipairs(value) do
    entries[i] = show(entry, 1)
  end
  return "{ " .. table.concat(entries, ", ") .. " }"
end

---@param self ergodic.Kernel
---@return string
function Kernel.__tostring(self)
  local entries = {}
  for name, value in pairs(self.options) do
    entries[#entries + 1] = name .. " = " .. show(value)
  end
  table.sort(entries)
  for i, part in ipairs(self.parts or {}) do
    table.insert(entries, i, show(part))
  end
  return ("mc.%s{%s}"):format(self.name, #entries > 0 and " " .. table.concat(entries, ", ") .. " " or "")
end

---A copy of a checked number, array or matrix, without metatables.
---@param value any
---@return any
local function bare_copy(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for i = 1, rawlen(value) do
    copy[i] = bare_copy(rawget(value, i))
  end
  return copy
end

---A rule for an array that the kernel keeps, and so copies.
---@param wants string
---@param accepts fun(value: any): boolean
---@return ergodic.Rule
function kernels.copying_rule(wants, accepts)
  local rule = options.rule(wants, accepts)
  rule.convert = bare_copy
  return rule
end

local is_name = options.typed("string").accepts

local on = options.rule("an array of parameter names", function(value)
  return is_name(value) or (tables.array_length(value, is_name) or 0) > 0
end)
on.convert = function(value) return is_name(value) and { value } or bare_copy(value) end

---@param kernel_type ergodic.KernelType
---@param given any the user's options
---@return ergodic.Kernel
function kernels.new(kernel_type, given)
  local name = kernel_type.name
  local checked = options.check("mc." .. name, given, tables.merged(kernel_type.rules, { on = on }))
  return setmetatable({ type = kernel_type, name = name, options = checked, depth = 1, count = 1 }, Kernel)
end

local PRIOR_DRAWS_PER_DIMENSION = 20

---For a kernel that learns a covariance.
---@param dim integer
---@return integer dim as far as warm-up grows with it
---@return integer prior_draws that give it a first guess
function kernels.covariance_needs(dim)
  local is_dense = dim > 1 and dim <= core.most_dense_spread
  return math.min(dim, core.most_dense_spread), is_dense and PRIOR_DRAWS_PER_DIMENSION * dim or 0
end

---Whether `test` holds for the kernel or for any part of it.
---@param kernel ergodic.Kernel|function
---@param test fun(kernel: ergodic.Kernel): any
---@return boolean
function kernels.any(kernel, test)
  if type(kernel) == "function" then
    return false
  end
  for _, part in ipairs(kernel.parts or {}) do
    if kernels.any(part, test) then
      return true
    end
  end
  return test(kernel) and true or false
end

---@param kernel ergodic.Kernel|function
---@return boolean
function kernels.needs_gradient(kernel)
  return kernels.any(kernel, function(part) return part.type.needs_gradient end)
end

return kernels
