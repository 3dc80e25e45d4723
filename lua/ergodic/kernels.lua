-- Kernels as users name them. A kernel only holds options; sampling/plan.lua fits it to a model.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"

local kernels = {}

local MOST_DEPTH, MOST_PARTS = 32, 100000

---@class ergodic.Kernel
---@field name string
---@field options table<string, any>
---@field reversible? boolean nil if that depends on a user's function
---@field parts? (ergodic.Kernel|function)[]
---@field scan? "systematic"|"random"
---@field factor? number[] of `cov`, row after row
---@field depth integer
---@field count integer how many kernels and functions it holds
local Kernel = { __name = "ergodic.kernel" }

---@param value any
---@return boolean
function kernels.is(value)
  return getmetatable(value) == Kernel
end

---@param value any
---@return boolean
local function is_constructor(value)
  return value == kernels.metropolis or value == kernels.adaptive_metropolis or value == kernels.slice
    or value == kernels.nuts or value == kernels.gibbs
end

kernels.rule = options.rule("a kernel such as mc.slice{}, or a function(state, data)", function(value)
  return kernels.is(value) or (type(value) == "function" and not is_constructor(value))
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

---@param value any
---@param accepts fun(entry: any): boolean
---@return boolean
local function is_array_of(value, accepts)
  if type(value) ~= "table" or rawlen(value) == 0 then
    return false
  end
  local count = 0
  for _ in next, value do
    count = count + 1
    if not accepts(rawget(value, count)) then
      return false
    end
  end
  return true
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

---@param wants string
---@param accepts fun(value: any): boolean
---@return ergodic.Rule
local function copied(wants, accepts)
  local rule = options.rule(wants, accepts)
  rule.convert = bare_copy
  return rule
end

local is_finite = options.between(-math.huge, math.huge).accepts
local is_positive = options.between(0, math.huge).accepts
local is_name = options.typed("string").accepts

local on = options.rule("an array of parameter names", function(value)
  return is_name(value) or is_array_of(value, is_name)
end)
on.convert = function(value) return is_name(value) and { value } or bare_copy(value) end

local rules = {
  metropolis = {
    on = on,
    record = options.typed("boolean"),
    propose = options.typed("function"),
    scale = copied("a positive number or an array of them", function(value)
      return is_positive(value) or is_array_of(value, is_positive)
    end),
    cov = copied("a square matrix of finite numbers, as an array of rows", function(value)
      return is_array_of(value, function(row) return is_array_of(row, is_finite) and rawlen(row) == rawlen(value) end)
    end),
  },
  adaptive_metropolis = { on = on, record = options.typed("boolean") },
  slice = { on = on },
  nuts = {
    on = on,
    metric = options.one_of({ "auto", "diagonal", "low_rank", "dense" }),
    max_depth = options.whole(1, 20),
    acceptance = options.between(0, 1),
    step_size = options.between(0, math.huge),
  },
  gibbs = { on = on, scan = options.one_of({ "systematic", "random" }, "systematic") },
}

---@param name string
---@param given any
---@return ergodic.Kernel
local function new(name, given)
  local checked = options.check("mc." .. name, given, rules[name])
  return setmetatable({ name = name, options = checked, reversible = true, depth = 1, count = 1 }, Kernel)
end

---@param cov number[][]
---@return number[] factor row after row
local function factorise(cov)
  local entries = {}
  for i, row in ipairs(cov) do
    for j, entry in ipairs(row) do
      if math.abs(entry - cov[j][i]) > 1e-8 * math.abs(cov[i][i]) ^ 0.5 * math.abs(cov[j][j]) ^ 0.5 then
        errors.raise("mc.metropolis: cov must be symmetric, but [%d][%d] and [%d][%d] differ", i, j, j, i)
      end
      entries[#entries + 1] = entry
    end
  end
  local factor = core.covariance_factor(entries, #cov)
  if not factor then
    errors.raise("mc.metropolis: cov must be positive definite")
  end
  return factor
end

---Metropolis-Hastings with a fixed proposal.
---
---* `scale` (1): the standard deviation of normal steps on the unconstrained scale, or an array
---  with one for each coordinate.
---* `cov`: their covariance, as an array of rows. With `scale` too, steps are multiplied by that.
---* `propose(state, data)`: in place of those, returns a state on the constrained scale and
---  log q(old given new) - log q(new given old), which is 0 if left out.
---* `on` (all): the names of the parameters to move.
---* `record` (false): keep each draw's proposal, accepted or not, in `fit.proposals`.
---
---    mc.sample(model, { kernel = mc.metropolis{ scale = 1.5 } })
---@param opts? table
---@return ergodic.Kernel
function kernels.metropolis(opts)
  local kernel = new("metropolis", opts)
  local chosen = kernel.options
  if chosen.propose and (chosen.scale or chosen.cov) then
    errors.raise("mc.metropolis: propose replaces scale and cov, so give it alone")
  end
  kernel.factor = chosen.cov and factorise(chosen.cov)
  return kernel
end

---Random-walk Metropolis that learns its covariance and scale in warm-up, and then freezes them.
---It aims at 44% acceptance in one dimension and 23.4% from five up.
---
---* `on` (all): the names of the parameters to move.
---* `record` (false): keep each draw's proposal, accepted or not, in `fit.proposals`.
---
---    mc.sample(model, { kernel = mc.adaptive_metropolis{} })
---@param opts? table
---@return ergodic.Kernel
function kernels.adaptive_metropolis(opts)
  return new("adaptive_metropolis", opts)
end

---Slice sampling, in any units and without gradients. A step updates each of a set of directions
---that warm-up has made uncorrelated.
---
---* `on` (all): the names of the parameters to move.
---
---    mc.sample(model, { kernel = mc.slice{} })
---@param opts? table
---@return ergodic.Kernel
function kernels.slice(opts)
  return new("slice", opts)
end

---The no-U-turn sampler. Gradients come from the recorded density, or from finite differences if
---it cannot be recorded.
---
---* `metric` ("auto"): "diagonal", "low_rank" or "dense".
---* `max_depth` (10): a step takes at most 2^max_depth gradients.
---* `acceptance` (chosen in warm-up): the rate that the step size aims at.
---* `step_size` (tuned in warm-up): a fixed one, in the metric's units.
---* `on` (all): the names of the parameters to move.
---
---    mc.sample(model, { kernel = mc.nuts{ acceptance = 0.95 } })
---@param opts? table
---@return ergodic.Kernel
function kernels.nuts(opts)
  return new("nuts", opts)
end

---@param kernel ergodic.Kernel
---@return boolean?
local function scan_is_reversible(kernel)
  if kernel.scan == "systematic" and #kernel.parts > 1 then
    return false
  end
  local reversible = true ---@type boolean?
  for _, part in ipairs(kernel.parts) do
    if type(part) == "function" or part.reversible == nil then
      reversible = nil
    elseif not part.reversible then
      return false
    end
  end
  return reversible
end

---A kernel made of parts, each a kernel or a `function(state, data)` that returns a state.
---
---* `scan` ("systematic"): a step runs every part in order, or with "random" one part at random.
---* `on` (all): the names of the parameters that the parts may move.
---
---    mc.gibbs{ draw_labels, mc.slice{ on = { "mu" } }, scan = "random" }
---@param opts table
---@return ergodic.Kernel
function kernels.gibbs(opts)
  options.check_value("mc.gibbs", "the argument", opts, options.required(options.typed("table")))
  local parts, named, last = {}, {}, 1
  for key, value in next, opts do
    if math.type(key) == "integer" and key >= 1 then
      last = math.max(last, key)
    else
      named[key] = value
    end
  end
  local kernel = new("gibbs", named)
  for i = 1, last do
    parts[i] = options.check_value("mc.gibbs", "part " .. i, opts[i], options.required(kernels.rule))
    local inner = kernels.is(parts[i]) and parts[i] or { depth = 1, count = 1 }
    kernel.depth, kernel.count = math.max(kernel.depth, inner.depth + 1), kernel.count + inner.count
  end
  if kernel.depth > MOST_DEPTH or kernel.count > MOST_PARTS then
    errors.raise("mc.gibbs: a kernel may hold %d parts, nested %d deep", MOST_PARTS, MOST_DEPTH)
  end
  kernel.parts, kernel.scan = parts, kernel.options.scan
  kernel.reversible = scan_is_reversible(kernel)
  return kernel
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
  return kernels.any(kernel, function(part) return part.name == "nuts" end)
end

return kernels
