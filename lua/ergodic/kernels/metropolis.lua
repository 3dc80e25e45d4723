-- mc.metropolis: normal steps of a fixed size, or the user's own proposals.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local kernels = require "ergodic.kernels"
local options = require "ergodic.base.options"
local tables = require "ergodic.base.tables"

local SYMMETRY_TOLERANCE = 1e-8

local is_positive = options.between(0, math.huge).accepts

---@param value any
---@return boolean
local function is_scale(value)
  return is_positive(value) or (tables.array_length(value, is_positive) or 0) > 0
end

---@param value any
---@return boolean
local function is_square(value)
  local function is_row(row) return tables.array_length(row, options.finite.accepts) == rawlen(value) end
  return (tables.array_length(value, is_row) or 0) > 0
end

---@class ergodic.MetropolisType: ergodic.KernelType
local metropolis = {
  name = "metropolis",
  rules = {
    record = options.typed("boolean"),
    propose = options.typed("function"),
    scale = kernels.copying_rule("a positive number or an array of them", is_scale),
    cov = kernels.copying_rule("a square matrix of finite numbers, as an array of rows", is_square),
  },
}

---@param cov number[][]
---@return number[] factor row after row
local function factorise(cov)
  local entries, sds = {}, {}
  for i, row in ipairs(cov) do
    sds[i] = math.sqrt(math.abs(row[i]))
    for j = 1, i - 1 do
      if math.abs(row[j] - cov[j][i]) > SYMMETRY_TOLERANCE * sds[i] * sds[j] then
        errors.raise("mc.metropolis: cov must be symmetric, but [%d][%d] and [%d][%d] differ", j, i, i, j)
      end
    end
    tables.extend(entries, row)
  end
  local factor = core.covariance_factor(entries, #cov)
  if not factor then
    errors.raise("mc.metropolis: cov must be positive definite")
  end
  return factor
end

---@param kernel ergodic.Kernel
---@param dim integer
---@return number[]
local function step_factor(kernel, dim)
  local scale, cov = kernel.options.scale or 1, kernel.options.cov
  for _, size in ipairs({ cov and #cov or dim, type(scale) == "table" and #scale or dim }) do
    if size ~= dim then
      errors.raise("mc.metropolis: its scale or cov is for %d dimensions, but it moves %d unconstrained ones",
        size, dim)
    end
  end
  local factor, width = {}, cov and dim or 1
  for i = 1, dim * width do
    local row_scale = type(scale) == "table" and scale[(i - 1) // width + 1] or scale
    factor[i] = row_scale * (cov and kernel.factor[i] or 1)
  end
  return factor
end

---@param move table
---@param kernel ergodic.Kernel
---@return ergodic.Demands
function metropolis.plan(move, kernel)
  move.dense, move.factor = kernel.options.cov ~= nil, step_factor(kernel, move.dim)
  return { warmup = kernels.PLAIN_WARMUP }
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
function metropolis.metropolis(opts)
  local kernel = kernels.new(metropolis, opts)
  local chosen = kernel.options
  if chosen.propose and (chosen.scale or chosen.cov) then
    errors.raise("mc.metropolis: propose replaces scale and cov, so give it alone")
  end
  kernel.factor = chosen.cov and factorise(chosen.cov)
  return kernel
end

kernels.register(metropolis)

return metropolis
