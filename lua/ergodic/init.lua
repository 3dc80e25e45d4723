-- The public module. Each name loads on first use, so that `require "ergodic"` stays quick.

if _VERSION ~= "Lua 5.4" then
  error("ergodic needs Lua 5.4, but this is " .. _VERSION .. "; run it with lua5.4", 0)
end

local core = require "ergodic.core"
local public = require "ergodic.public"

---@class ergodic
local mc = { version = "0.1.0", seed = core.seed }

for name, value in pairs(core.distributions) do
  mc[name] = value
end

local lazy = {}

---@param name string
---@return any
function lazy.__index(_, name)
  local module = public.module_of[name]
  if module then
    mc[name] = require(module)[name]
    return rawget(mc, name)
  end
  return nil
end

function lazy.__pairs()
  for _, name in ipairs(public.names) do
    local _ = mc[name] -- loads it
  end
  return next, mc, nil
end

return setmetatable(mc, lazy)
