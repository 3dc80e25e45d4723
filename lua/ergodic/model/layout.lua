-- How a state in the user's shape maps onto a flat array of numbers, and the names of those.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local fields = require "ergodic.model.fields"
local misfit = require "ergodic.model.misfit"
local params = require "ergodic.params"
local spelling = require "ergodic.base.spelling"
local tables = require "ergodic.base.tables"

local layout = {}

---@class ergodic.Field: ergodic.Param
---@field key string|integer
---@field label string
---@field offset integer how many numbers come before it
---@field count integer

---@class ergodic.Layout
---@field names string[]
---@field size integer
---@field fields ergodic.Field[]
---@field keys (string|integer)[]
---@field discrete table<integer, true>
---@field bare boolean the state is its one field, not a table that holds it
---@field lenient? boolean booleans count as numbers, and nothing need be finite
---@field origin string where the shape came from, for messages
---@field advice? string what to do about a state of another shape
---@field shape any
local Layout = {}
Layout.__index = Layout

---@param self ergodic.Layout
---@param key string|integer
---@param label string
---@param param ergodic.Param
local function add_field(self, key, label, param)
  local field = tables.merged(param, { key = key, label = label, offset = self.size })
  field.count = param.rows * param.columns
  self.size = self.size + field.count
  if self.size > params.MOST_NUMBERS then
    errors.raise("%s has more than %d numbers, which is the limit", self.origin, params.MOST_NUMBERS)
  end
  self.fields[#self.fields + 1], self.keys[#self.keys + 1] = field, key
  for i = 1, field.count do
    local row, column = (i - 1) // param.columns + 1, (i - 1) % param.columns + 1
    local subscript = param.rank == 2 and ("[%d,%d]"):format(row, column) or param.rank == 1 and "[" .. i .. "]" or ""
    self.names[field.offset + i] = label .. subscript
    self.discrete[field.offset + i] = param.constraint == "discrete" or nil
  end
end

---@param value any
---@param to_param fun(entry: any): ergodic.Param?
---@param traits { stem: string, origin: string, lenient: boolean? } `stem` names what has no name
---@return ergodic.Layout?
---@return string? culprit the entry that stands for no parameter
local function build(value, to_param, traits)
  local found, culprit = fields.of(value, to_param)
  if not found then
    return nil, culprit
  end
  local self = { names = {}, size = 0, fields = {}, keys = {}, discrete = {} }
  self.origin, self.lenient, self.bare = traits.origin, traits.lenient, found.bare
  for _, key in ipairs(found.keys) do
    local label = found.bare and traits.stem or type(key) == "string" and key or ("%s[%d]"):format(traits.stem, key)
    add_field(self, key, label, found.params[key])
  end
  self.shape = core.shape(self, function(state, what)
    local fault = misfit.of_shape(self, state)
    errors.raise("%s: %s", what, fault and fault .. (self.advice or "") or misfit.of_values(self, state))
  end)
  return setmetatable(self, Layout), nil
end

---Raises if a name comes twice, or is kept for the sampler's own columns.
---@param names string[]
function layout.check_names(names)
  local seen = {}
  for _, name in ipairs(names) do
    if seen[name] then
      errors.raise("two values are named %s; parameters and derived values each need a name of their own",
        errors.describe(name))
    elseif name:sub(-2) == "__" then
      errors.raise('%s ends in "__", which is kept for the sampler\'s own columns', errors.describe(name))
    end
    seen[name] = true
  end
end

---The layout of a model's `params`, or else of an example of its state.
---@param model ergodic.Model
---@param example any
---@return ergodic.Layout? layout nil if the example is not made of numbers, arrays and matrices
---@return string? culprit
function layout.of_model(model, example)
  local self, culprit
  if model.params then
    self, culprit = build(model.params, function(entry) return params.is(entry) and entry or nil end,
      { stem = "theta", origin = "params" })
    if not self then
      errors.raise("params must hold entries such as mc.real() or mc.positive(3), got %s", culprit)
    end
  else
    self, culprit = build(example, fields.param_like, { stem = "theta", origin = "the first state" })
  end
  if self and model.names then
    if rawlen(model.names) ~= self.size then
      errors.raise("the model's names must be an array of %d strings, one for each number in the state", self.size)
    end
    table.move(model.names, 1, self.size, 1, self.names)
  end
  return self, culprit
end

---The layout of what a model's `derived` returns.
---@param example any
---@return ergodic.Layout
function layout.of_derived(example)
  local self, culprit = build(example, function(entry) return fields.param_like(entry, true) end,
    { stem = "derived", origin = "the first one", lenient = true })
  if not self then
    errors.raise("derived must return a table of named numbers, arrays and matrices, got %s", culprit)
  end
  return self --[[@as ergodic.Layout]]
end

---Raises if the state has another shape or breaks a constraint.
---@param state any
---@param what? string how messages call the state
---@return number[]
function Layout:flatten(state, what)
  return self.shape:flatten(state, what or "the state", true)
end

---@param field ergodic.Field
---@param values any[]
---@param index integer
---@return any
local function entry_at(field, values, index)
  local value = values[index]
  if field.constraint == "discrete" then
    return math.tointeger(value) or value
  end
  return value
end

---@param field ergodic.Field
---@param values any[]
---@return any
local function field_value(field, values)
  if field.rank == 0 then
    return entry_at(field, values, field.offset + 1)
  end
  local rows = {}
  for row = 1, field.rows do
    local entries, before = {}, field.offset + (row - 1) * field.columns
    for column = 1, field.columns do
      entries[column] = entry_at(field, values, before + column)
    end
    rows[row] = entries
  end
  return field.rank == 1 and rows[1] or rows
end

---A new state in the model's shape.
---@param values any[]
---@return any
function Layout:unflatten(values)
  if self.bare then
    return field_value(self.fields[1], values)
  end
  local state = {}
  for i = 1, #self.fields do
    state[self.keys[i]] = field_value(self.fields[i], values)
  end
  return state
end

---The numbers that a name stands for: a whole field, or one entry.
---@param name any
---@param what string the option that holds the name
---@return integer first
---@return integer last
function Layout:span(name, what)
  if not self.spans then
    self.spans = {}
    for _, field in ipairs(self.fields) do
      self.spans[field.label] = { field.offset + 1, field.offset + field.count }
    end
    for i, entry in ipairs(self.names) do
      self.spans[entry] = { i, i }
    end
  end
  local span = self.spans[name]
  if not span then
    local labels = {}
    for i, field in ipairs(self.fields) do
      labels[i] = field.label
    end
    local hint = spelling.hint(name, labels) or spelling.hint(name, self.names)
    errors.raise("%s names %s, which is no parameter%s", what, errors.describe(name), hint and "; " .. hint or "")
  end
  return span[1], span[2]
end

---The continuous numbers that `moves` picks, as blocks for the C core, and their dimension.
---@param moves fun(index: integer): boolean
---@return table[] blocks
---@return integer dim
function Layout:blocks(moves)
  local blocks, dim = {}, 0
  for _, field in ipairs(self.fields) do
    local block, taken = nil, 0
    for index = field.offset + 1, field.offset + field.count do
      if self.discrete[index] or not moves(index) then
        block = nil
      else
        if not block then
          block = { constraint = field.constraint, lo = field.lo, hi = field.hi, offset = index - 1, count = 0 }
          blocks[#blocks + 1] = block
        end
        block.count, taken = block.count + 1, taken + 1
      end
    end
    if taken > 0 and taken < field.count and (field.constraint == "ordered" or field.constraint == "simplex") then
      errors.raise("%s is %s, so `on` and `fixed` must take all of it or none", field.label,
        field.constraint == "simplex" and "a simplex" or "ordered")
    end
    dim = dim + taken - (taken > 0 and field.constraint == "simplex" and 1 or 0)
  end
  return blocks, dim
end

return layout
