-- Files that are changed in place. Every failure is an error that names the file and the cause.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"

local disk = {}

local NO_SUCH_FILE = 2
local BLOCK = 1 << 18

---@class ergodic.DiskFile
---@field call string
---@field path string
---@field stream file*
local File = {}
File.__index = File

function File:__close()
  self.stream:close()
end

---@param doing string
---@param result any
---@param why? string
---@return any result
function File:check(doing, result, why)
  if not result and why then
    errors.raise("%s: cannot %s %s: %s", self.call, doing, self.path, why:match("^.*: (.*)") or why)
  end
  return result
end

---@return integer
function File:size()
  return self:check("read", self.stream:seek("end"))
end

---At most `count` bytes.
---@param position integer
---@param count integer
---@return string
function File:read(position, count)
  self:check("read", self.stream:seek("set", position))
  return self:check("read", self.stream:read(count)) or ""
end

---Iterates over `count` bytes, or as many of them as there are, a block at a time.
---@param position integer
---@param count integer
---@return fun(): string?
function File:blocks(position, count)
  local finish = position + count
  return function()
    local block = self:read(position, math.min(BLOCK, finish - position))
    position = position + #block
    return block ~= "" and block or nil
  end
end

---@param position integer
---@param text string
function File:write(position, text)
  self:check("write", self.stream:seek("set", position))
  self:check("write", self.stream:write(text))
  self:check("write", self.stream:flush())
end

---@param position integer
---@param ... any the arguments of core.write_rows after the file
---@return integer sum
---@return integer bytes
function File:write_rows(position, ...)
  self:check("write", self.stream:seek("set", position))
  local sum, bytes = core.write_rows(self.stream, ...)
  self:check("write", sum, bytes)
  self:check("write", self.stream:flush())
  return sum, bytes
end

---@param size integer
function File:truncate(size)
  self:check("write", core.truncate_file(self.stream, size))
end

function File:sync()
  self:check("write", core.sync_file(self.stream))
end

---@param first integer
---@param count integer
---@return boolean false if another has locked one of those bytes
function File:lock(first, count)
  return self:check("lock", core.lock_bytes(self.stream, first, count))
end

---Nil if there is no such file.
---@param call string
---@param path string
---@return ergodic.DiskFile?
function disk.to_read(call, path)
  local stream, why, code = io.open(path, "rb")
  if code == NO_SUCH_FILE then
    return nil
  end
  local self = setmetatable({ call = call, path = path }, File)
  self.stream = self:check("read", stream, why)
  return self
end

---Creates the file if there is none, and leaves its contents alone.
---@param call string
---@param path string
---@return ergodic.DiskFile
function disk.to_change(call, path)
  local self = setmetatable({ call = call, path = path }, File)
  self:check("write", io.open(path, "ab")):close()
  self.stream = self:check("write", io.open(path, "r+b"))
  return self
end

---Makes the names of new files beside `path` durable.
---@param call string
---@param path string
function disk.sync_folder(call, path)
  local folder <close> = assert(disk.to_read(call, path:match("^.*/") or "."))
  folder:sync()
end

return disk
