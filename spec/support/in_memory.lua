-- Lets a reader of files take its bytes from a string, which is far quicker than writing each to disk.

local refusal = require "spec.support.refusal"

local File = { __close = function() end }
File.__index = File

function File:read(count)
  local block = self.bytes:sub(self.position, self.position + count - 1)
  self.position = self.position + count
  return block ~= "" and block or nil
end

-- luacheck: globals io.open

---Returns what `reader(path, opts)` makes of the bytes, or nil for a clear refusal.
return function(reader, bytes, opts)
  local open = io.open
  local _ <close> = setmetatable({}, { __close = function() io.open = open end })
  io.open = function() return setmetatable({ bytes = bytes, position = 1 }, File) end
  return refusal.or_result(reader, "input", opts)
end
