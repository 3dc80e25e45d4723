-- Learns from a few examples where a nested value keeps its numbers.

local tables = require "ergodic.base.tables"

local outline = {}

local MOST_DEPTH = 32
local MOST_NODES = 200000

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
    for _, key in ipairs((tables.sorted_keys(value))) do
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

return outline
