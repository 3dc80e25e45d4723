-- Kernels made of the user's functions alone. They need no density, and take any Lua value as state.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local kernels = require "ergodic.kernels"
local tables = require "ergodic.base.tables"

local functions = {}

---@param kernel ergodic.Kernel|function
---@return boolean
function functions.suffice_for(kernel)
  return not kernels.any(kernel, function(part) return not part.parts or part.options.on end)
end

---One step of such a kernel. It may change the state that it is handed.
---@param kernel ergodic.Kernel|function
---@param label string how messages call the kernel, if it is a function
---@return fun(state: any, data: any): any
function functions.compose(kernel, label)
  if type(kernel) == "function" then
    return function(state, data)
      local result = kernel(state, data)
      if result == nil and state ~= nil then
        errors.raise("%s returned nil; it must return the state", label)
      end
      return result
    end
  end
  local parts = {}
  for i, part in ipairs(kernel.parts) do
    parts[i] = functions.compose(part, ("part %d of mc.gibbs"):format(i))
  end
  if kernel.options.scan == "random" then
    local pick = core.distributions.integer.draw
    return function(state, data) return parts[pick(1, #parts)](state, data) end
  end
  return function(state, data)
    for i = 1, #parts do
      -- A part may keep the state that it saw, so the next one gets a copy.
      state = parts[i](i > 1 and core.copy(state) or state, data)
    end
    return state
  end
end

---The record of every table within `value` that core.matches_snapshot takes.
---@param value any
---@return table
local function snapshot(value)
  local record, queue, seen = {}, {}, {}
  local function visit(entry)
    if type(entry) == "table" and not seen[entry] then
      seen[entry], queue[#queue + 1] = true, entry
    end
  end
  visit(value)
  for _, current in ipairs(queue) do
    local numbers, others = {}, {}
    for key, entry in next, current do
      if #others == 0 and key == #numbers + 1 and type(entry) == "number" then
        numbers[key] = string.pack("d", entry)
      else
        tables.extend(others, { key, entry })
        visit(entry)
      end
    end
    tables.extend(record, { current, table.concat(numbers), others })
  end
  return record
end

---A model's stepMCMC as a kernel. It works on a copy of the data, made anew only after it changes it.
---@param stepMCMC fun(state: any, data: any, thinning: integer): any
---@return fun(state: any, data: any): any kernel
---@return function forget_data call it when the data change
function functions.from_stepMCMC(stepMCMC)
  local copy, record
  local changes_data = false
  local function step(state, data)
    if not record then
      copy = core.copy(data)
      record = snapshot(copy)
    elseif changes_data or not core.matches_snapshot(record) then
      copy, changes_data = core.copy(data), true
    end
    return stepMCMC(state, copy, 1)
  end
  return step, function() record = nil end
end

return functions
