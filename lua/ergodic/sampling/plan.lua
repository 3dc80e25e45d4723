-- Fits a kernel to a layout: the description of its moves for the C core, and its default run lengths.

local errors = require "ergodic.base.errors"
local kernels = require "ergodic.kernels"

local plan = {}

---@class ergodic.Plan
---@field move table
---@field warmup integer the default
---@field thin integer the default, when the count of draws is left open too
---@field prior_draws integer how many its adapters can use
---@field adapts? boolean
---@field moved? table<integer, true> the numbers that some part may move; nil for all
---@field bounds? ergodic.Bound[] those that built-in kernels keep inside

---@alias ergodic.Bound { first: integer, last: integer, at: number } shared by a run of parameters

---@param self ergodic.Plan
---@param demands ergodic.Demands
local function need(self, demands)
  self.warmup = math.max(self.warmup, demands.warmup)
  self.thin = math.max(self.thin, demands.thin or 1)
  self.prior_draws = math.max(self.prior_draws, demands.prior_draws or 0)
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
  need(self, { warmup = kernels.PLAIN_WARMUP })
  return move
end

---A share of a simplex that rounds to 1 loses nothing, since the others hold the rest.
---@param self ergodic.Plan
---@param block table
local function note_bounds(self, block)
  for _, bound in ipairs({ block.lo, block.constraint ~= "simplex" and block.hi or nil }) do
    if math.abs(bound) < math.huge then
      table.insert(self.bounds, { first = block.offset + 1, last = block.offset + block.count, at = bound })
    end
  end
end

---@param self ergodic.Plan
---@param kernel ergodic.Kernel
---@param layout ergodic.Layout
---@param allowed fun(index: integer): boolean
---@return table? move
local function kernel_move(self, kernel, layout, allowed)
  local blocks, dim = layout:blocks(allowed)
  if dim == 0 then
    return nil
  end
  for _, block in ipairs(blocks) do
    note_bounds(self, block)
    for index = block.offset + 1, block.offset + block.count do
      -- A simplex of one has no freedom.
      self.moved[index] = block.constraint ~= "simplex" or block.count > 1 or nil
    end
  end
  local move = { kind = kernel.name, blocks = blocks, dim = dim }
  self.adapts = self.adapts or kernel.type.adapts
  need(self, kernel.type.plan(move, kernel))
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
    return #parts > 0 and { kind = "gibbs", parts = parts, random = kernel.options.scan == "random" } or nil
  end
  return kernel_move(self, kernel, layout, allowed)
end

---@param kernel ergodic.Kernel|function
---@param label string how messages call the kernel, if it is a function
---@param problem ergodic.Problem
---@return ergodic.Plan
function plan.new(kernel, label, problem)
  local self = { warmup = 0, thin = 1, prior_draws = 0, moved = {}, bounds = {} }
  self.move = describe(self, kernel, problem.layout, function(index) return not problem.fixed[index] end, label)
  if not self.move then
    errors.raise("%s: the kernel has no continuous parameter to move", problem.call)
  end
  return self
end

---The plan of a kernel that is made of the user's functions alone, and so has no moves in C.
---@return ergodic.Plan
function plan.of_functions()
  return { warmup = kernels.PLAIN_WARMUP, thin = 1, prior_draws = 0 }
end

return plan
