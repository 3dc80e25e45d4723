-- Libraries that only some features need, with a clear message when one is missing.

local errors = require "ergodic.base.errors"

local needs = {}

local packages = {
  lpeg = { debian = "lua-lpeg", rock = "lpeg" },
  cjson = { debian = "lua-cjson", rock = "lua-cjson" },
}

---A third-party module.
---@param call string the feature that needs it
---@param name string
---@return any
function needs.module(call, name)
  local found, module = pcall(require, name)
  if not found then
    errors.raise("%s needs the module %s: install the Debian package %s or the rock %s (%s)",
      call, name, packages[name].debian, packages[name].rock, tostring(module):match("[^\n]*[^\n:]"))
  end
  return module
end

---One of Lua's standard libraries, which a host may have left out.
---@param call string the feature that needs it
---@param name "io"|"os"|"debug"
---@return any
function needs.library(call, name)
  return _G[name] or errors.raise("%s needs Lua's %s library, which this program does not provide", call, name)
end

return needs
