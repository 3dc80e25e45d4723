-- Writes a whole file, with a clear error if any part of that fails.

local errors = require "ergodic.base.errors"
local needs = require "ergodic.base.needs"

---@param call string
---@param path string
---@param bytes string
return function(call, path, bytes)
  if path:find("\0", 1, true) then
    errors.raise("%s: the path has a zero byte in it", call)
  end
  local file <close>, why = needs.library(call, "io").open(path, "wb")
  if not file then
    errors.raise("%s: cannot write %s", call, why)
  end
  local written, failure = file:write(bytes)
  if written then
    written, failure = file:flush()
  end
  if not written then
    errors.raise("%s: cannot write %s: %s", call, path, failure)
  end
end
