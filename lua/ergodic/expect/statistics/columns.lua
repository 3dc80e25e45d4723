-- Gives the numbers of a nested value their columns, in a row of bounded length, and names those.

local core = require "ergodic.core"
local tables = require "ergodic.base.tables"

local columns = {}

local LEAST_SUMMARISED = 3
local SUMMARIES = { "mean", "spread", "neighbours" }
local SUMMARY_LABELS = {
  length = "length of %s", mean = "mean of %s", spread = "sd of %s", neighbours = "autocorrelation of %s",
}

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

---@class ergodic.ColumnOptions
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
---@param opts ergodic.ColumnOptions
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
    tables.extend(kinds, SUMMARIES)
  end
  return kinds
end

---Lists the nodes that have something to read, depth first, and their readings.
---@param root ergodic.OutlineNode
---@param opts ergodic.ColumnOptions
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

---@param outline ergodic.Outline
---@param opts ergodic.ColumnOptions
---@return userdata reader
---@return string[] names of its columns
---@return table<integer, true> text the columns that stand for strings
function columns.reader(outline, opts)
  local nodes, readings = flatten(outline.root, opts)
  local groups = group_by_pattern(readings, opts.most)
  local quota, names, text = fair_quota(groups, opts.most), {}, {}
  for _, group in ipairs(groups) do
    local width = math.min(#group, quota)
    for i = 1, width do
      names[#names + 1] = pool(group, (i - 1) * #group // width + 1, i * #group // width, #names + 1)
      text[#names] = group[1].text or nil
    end
  end
  return core.reader(nodes, #names), names, text
end

return columns
