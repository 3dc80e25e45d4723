-- Learns from a few examples where a nested value keeps its numbers, and makes a reader that
-- turns any such value into a row of bounded length.

local core = require "ergodic.core"

local outline = {}

local MOST_DEPTH = 32
local MOST_NODES = 200000
local LEAST_SUMMARISED = 3
local SUMMARIES = { "mean", "spread", "neighbours" }
local SUMMARY_LABELS = {
  length = "length of %s", mean = "mean of %s", spread = "sd of %s", neighbours = "autocorrelation of %s",
}

---@class ergodic.OutlineNode
---@field key? any
---@field children ergodic.OutlineNode[] in the order in which they were met
---@field by_key table<any, ergodic.OutlineNode>
---@field leaf? any the first number, boolean or string seen here
---@field varies? boolean
---@field least_length? integer
---@field most_length? integer

---@class ergodic.Outline
---@field root ergodic.OutlineNode
---@field nodes integer
---@field visits integer the work done so far
local Outline = {}
Outline.__index = Outline

---@return ergodic.Outline
function outline.new()
  return setmetatable({ root = { children = {}, by_key = {} }, nodes = 1, visits = 0 }, Outline)
end

local IS_SCALAR = { number = true, string = true, boolean = true }

---`next` has no fixed order, and a seed must replay a test in another process.
---@param value table
---@return any[]
local function ordered_keys(value)
  local keys, in_order = {}, true
  for key in next, value do
    if IS_SCALAR[type(key)] then
      keys[#keys + 1] = key
      in_order = in_order and key == #keys
    end
  end
  if not in_order then
    table.sort(keys, core.key_before)
  end
  return keys
end

---@param node ergodic.OutlineNode
---@param value any
---@param depth integer
---@param seen table<table, true> so that a cycle is followed once
function Outline:visit(node, value, depth, seen)
  self.visits = self.visits + 1
  if IS_SCALAR[type(value)] then
    if node.leaf == nil then
      node.leaf = value
    end
    node.varies = node.varies or node.leaf ~= value
  elseif type(value) == "table" and not seen[value] and depth < MOST_DEPTH then
    seen[value] = true
    node.least_length = math.min(node.least_length or math.maxinteger, rawlen(value))
    node.most_length = math.max(node.most_length or 0, rawlen(value))
    for _, key in ipairs(ordered_keys(value)) do
      if not node.by_key[key] and self.nodes < MOST_NODES then
        node.by_key[key] = { key = key, children = {}, by_key = {} }
        node.children[#node.children + 1] = node.by_key[key]
        self.nodes = self.nodes + 1
      end
      if node.by_key[key] then
        self:visit(node.by_key[key], rawget(value, key), depth + 1, seen)
      end
    end
  end
end

---Widens the outline to fit one more example.
---@param value any
function Outline:learn(value)
  self:visit(self.root, value, 0, {})
end

---@param name string the parent's; "" at the root
---@param key any
---@param bare string the name of a root that is a number or an array
---@return string
local function child_name(name, key, bare)
  if type(key) == "string" then
    return name == "" and key or name .. "." .. key
  elseif name:sub(-1) == "]" then
    return ("%s,%s]"):format(name:sub(1, -2), key)
  end
  return ("%s[%s]"):format(name == "" and bare or name, key)
end

---@class ergodic.OutlineOptions
---@field most integer columns
---@field bare string the name of a root that is a number or an array
---@field root_names? string[] names for the root's items, in place of their keys
---@field prefix? string the root's name, put before its fields
---@field summaries? boolean also read each array's length, mean, spread and autocorrelation
---@field varying_only? boolean leave out what was the same in every example

---@class ergodic.Reading
---@field node table as core.reader takes it
---@field kind string
---@field name string
---@field text boolean whether it is of a string
---@field pattern string equal for readings that differ only in their indices

---@param node ergodic.OutlineNode
---@param opts ergodic.OutlineOptions
---@return string[]
local function kinds_of(node, opts)
  local kinds = {}
  if node.leaf ~= nil and (node.varies or not opts.varying_only) then
    kinds[1] = "value"
  end
  if opts.summaries and node.least_length ~= node.most_length then
    kinds[#kinds + 1] = "length"
  end
  local item = node.by_key[1]
  if opts.summaries and item and type(item.leaf) == "number" and node.most_length >= LEAST_SUMMARISED then
    table.move(SUMMARIES, 1, #SUMMARIES, #kinds + 1, kinds)
  end
  return kinds
end

---Lists the nodes that have something to read, depth first, and their readings.
---@param root ergodic.OutlineNode
---@param opts ergodic.OutlineOptions
---@return table[], ergodic.Reading[]
local function flatten(root, opts)
  local nodes, readings = {}, {}
  local function descend(node, name, pattern)
    local flat, place, readings_before = { key = node.key }, #nodes + 1, #readings
    nodes[place] = flat
    for _, child in ipairs(node.children) do
      local given = node == root and opts.root_names and opts.root_names[child.key]
      local step = type(child.key) == "number" and not given and "[]" or "." .. tostring(child.key)
      descend(child, given or child_name(name, child.key, opts.bare), pattern .. step)
    end
    local is_bundle = node == root and opts.root_names ~= nil -- of unlike things, so not an array to summarise
    for _, kind in ipairs(is_bundle and {} or kinds_of(node, opts)) do
      local label = (SUMMARY_LABELS[kind] or "%s"):format(name == "" and opts.bare or name)
      local text = kind == "value" and type(node.leaf) == "string"
      readings[#readings + 1] = {
        node = flat, kind = kind, name = label, text = text, pattern = pattern .. " " .. kind,
      }
    end
    flat.descendants = #nodes - place
    if #readings == readings_before and node ~= root then
      nodes[place] = nil
    end
  end
  descend(root, opts.prefix or "", "")
  return nodes, readings
end

---@param readings ergodic.Reading[]
---@param most integer
---@return ergodic.Reading[][] at most `most` groups
local function group_by_pattern(readings, most)
  local groups, by_pattern = {}, {}
  for _, reading in ipairs(readings) do
    if not by_pattern[reading.pattern] then
      by_pattern[reading.pattern] = {}
      groups[#groups + 1] = by_pattern[reading.pattern]
    end
    table.insert(by_pattern[reading.pattern], reading)
  end
  return #groups <= most and groups or { readings }
end

---The most columns that each group can have, so that a long array crowds out no short one.
---@param groups ergodic.Reading[][]
---@param most integer
---@return integer
local function fair_quota(groups, most)
  local sizes = {}
  for i, group in ipairs(groups) do
    sizes[i] = #group
  end
  table.sort(sizes)
  for i, size in ipairs(sizes) do
    local share = most // (#sizes - i + 1)
    if size > share then
      return share
    end
    most = most - size
  end
  return math.maxinteger
end

---Gives readings one column to share. Uneven weights keep a constraint, such as a sum of 1, from
---leaving only rounding error in it.
---@param group ergodic.Reading[]
---@param first integer
---@param last integer
---@param column integer
---@return string name
local function pool(group, first, last, column)
  for i = first, last do
    group[i].node[group[i].kind] = column
    group[i].node.weight = first < last and 1 + (i - first) % 7 / 16 or nil
  end
  return first == last and group[first].name or ("%s + ... + %s"):format(group[first].name, group[last].name)
end

---@param opts ergodic.OutlineOptions
---@return userdata reader
---@return string[] names of its columns
---@return table<integer, true> text the columns that stand for strings
function Outline:reader(opts)
  local nodes, readings = flatten(self.root, opts)
  local groups = group_by_pattern(readings, opts.most)
  local quota, names, text = fair_quota(groups, opts.most), {}, {}
  for _, group in ipairs(groups) do
    local columns = math.min(#group, quota)
    for i = 1, columns do
      names[#names + 1] = pool(group, (i - 1) * #group // columns + 1, i * #group // columns, #names + 1)
      text[#names] = group[1].text or nil
    end
  end
  return core.reader(nodes, #names), names, text
end

return outline
