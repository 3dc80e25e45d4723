-- Fits a kernel to a layout: the description of its moves for the C core, and its default run lengths.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"

local plan = {}

---@class ergodic.Plan
---@field move table
---@field warmup integer the default
---@field thin integer the default, when the count of draws is left open too
---@field prior_draws integer how many its adapters can use
---@field adapts? boolean
---@field moved? table<integer, true> the numbers that some part may move; nil for all

local PLAIN_WARMUP = 1000
local PRIOR_DRAWS_PER_DIMENSION = 20

---@param dim integer
---@return integer
local function prior_draws_for_covariance(dim)
  return dim > 1 and dim <= core.most_dense_spread and PRIOR_DRAWS_PER_DIMENSION * dim or 0
end

---@param kernel ergodic.Kernel
---@param dim integer
---@return number[]
local function step_factor(kernel, dim)
  local scale, cov = kernel.options.scale or 1, kernel.options.cov
  local size = cov and #cov ~= dim and #cov or type(scale) == "table" and #scale or dim
  if size ~= dim then
    errors.raise("mc.metropolis: its scale or cov is for %d dimensions, but it moves %d unconstrained ones", size, dim)
  end
  local factor, width = {}, cov and dim or 1
  for i = 1, dim * width do
    local row_scale = type(scale) == "table" and scale[(i - 1) // width + 1] or scale
    factor[i] = row_scale * (cov and kernel.factor[i] or 1)
  end
  return factor
end

---For each kernel: completes its move and returns its warm-up, thinning and count of prior draws.
---@type table<string, fun(move: table, kernel: ergodic.Kernel): integer, integer, integer>
local fit_kernel = {}

function fit_kernel.metropolis(move, kernel)
  move.dense, move.factor = kernel.options.cov ~= nil, step_factor(kernel, move.dim)
  return PLAIN_WARMUP, 1, 0
end

-- At best a random walk takes about 3 dim steps for each independent draw.
function fit_kernel.adaptive_metropolis(move, kernel)
  local dim = move.dim
  local warmup = 3000 + dim * (500 + 20 * math.min(dim, core.most_dense_spread))
  return warmup, kernel.options.record and 1 or 4 + 2 * dim, prior_draws_for_covariance(dim)
end

function fit_kernel.slice(move)
  return 300 + 5 * math.min(move.dim, core.most_dense_spread), 1, prior_draws_for_covariance(move.dim)
end

function fit_kernel.nuts(move, kernel)
  local chosen = kernel.options
  move.metric, move.max_depth = chosen.metric or "auto", chosen.max_depth or 10
  move.acceptance, move.step_size = chosen.acceptance, chosen.step_size
  return core.nuts_warmup(move.dim), 1, 0
end

---@param self ergodic.Plan
---@param warmup integer
---@param thin integer
---@param prior_draws integer
local function need(self, warmup, thin, prior_draws)
  self.warmup, self.thin = math.max(self.warmup, warmup), math.max(self.thin, thin)
  self.prior_draws = math.max(self.prior_draws, prior_draws)
end

---@param kernel ergodic.Kernel
---@param layout ergodic.Layout
---@param allowed fun(index: integer): boolean
---@return fun(index: integer): boolean
local function narrowed(kernel, layout, allowed)
  if not kernel.options.on then
    return allowed
  end
  local named = {}
  for _, name in ipairs(kernel.options.on) do
    local first, last = layout:span(name, ("mc.%s: `on`"):format(kernel.name))
    if layout.discrete[first] and not (kernel.parts or kernel.options.propose) then
      errors.raise("mc.%s cannot move %s, which is discrete; give mc.gibbs a function for it", kernel.name, name)
    end
    for index = first, last do
      named[index] = true
    end
  end
  return function(index) return named[index] and allowed(index) end
end

---@param self ergodic.Plan
---@param move table
---@param layout ergodic.Layout
---@param allowed fun(index: integer): boolean
---@return table
local function user_move(self, move, layout, allowed)
  move.held = {}
  for index, name in ipairs(layout.names) do
    if allowed(index) then
      self.moved[index] = true
    else
      move.held[#move.held + 1] = { index = index, name = name }
    end
  end
  need(self, PLAIN_WARMUP, 1, 0)
  return move
end

---@param self ergodic.Plan
---@param kernel ergodic.Kernel|function
---@param layout ergodic.Layout
---@param allowed fun(index: integer): boolean
---@param label string how messages call the kernel, if it is a function
---@return table? move nil if there is nothing for it to move
local function describe(self, kernel, layout, allowed, label)
  if type(kernel) == "function" then
    return user_move(self, { kind = "function", call = kernel, what = "the state from " .. label }, layout, allowed)
  end
  allowed = narrowed(kernel, layout, allowed)
  if kernel.options.propose then
    local move = { kind = "proposal", call = kernel.options.propose, what = "the state from propose" }
    return user_move(self, move, layout, allowed)
  elseif kernel.parts then
    local parts = {}
    for i, part in ipairs(kernel.parts) do
      parts[#parts + 1] = describe(self, part, layout, allowed, ("part %d of mc.gibbs"):format(i))
    end
    return #parts > 0 and { kind = "gibbs", parts = parts, random = kernel.scan == "random" } or nil
  end
  local blocks, dim = layout:blocks(allowed)
  if dim == 0 then
    return nil
  end
  for _, block in ipairs(blocks) do
    for index = block.offset + 1, block.offset + block.count do
      -- A simplex of one has no freedom.
      self.moved[index] = block.constraint ~= "simplex" or block.count > 1 or nil
    end
  end
  local move = { kind = kernel.name, blocks = blocks, dim = dim }
  self.adapts = self.adapts or kernel.name ~= "metropolis"
  need(self, fit_kernel[kernel.name](move, kernel))
  return move
end

---@param kernel ergodic.Kernel|function
---@param label string how messages call the kernel, if it is a function
---@param problem ergodic.Problem
---@return ergodic.Plan
function plan.new(kernel, label, problem)
  local self = { warmup = 0, thin = 1, prior_draws = 0, moved = {} }
  self.move = describe(self, kernel, problem.layout, function(index) return not problem.fixed[index] end, label)
  if not self.move then
    errors.raise("%s: the kernel has no continuous parameter to move", problem.call)
  end
  return self
end

---The plan of a kernel that is made of the user's functions alone, and so has no moves in C.
---@return ergodic.Plan
function plan.of_functions()
  return { warmup = PLAIN_WARMUP, thin = 1, prior_draws = 0 }
end

return plan
