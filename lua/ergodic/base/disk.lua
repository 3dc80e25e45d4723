-- Reading and writing files. Every failure is an error that names the file and the cause.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local needs = require "ergodic.base.needs"
local options = require "ergodic.base.options"

local disk = {}

local NO_SUCH_FILE = 2
local BLOCK = 1 << 18

---Passes on what a function of io or os returned, or raises its failure.
---@param call string
---@param doing string
---@param path string
---@param result any
---@param why? string
---@return any result
function disk.check(call, doing, path, result, why)
  if not result and why then
    errors.raise("%s: cannot %s %s: %s", call, doing, path, why:match("^.*: (.*)") or why)
  end
  return result
end

---@class ergodic.DiskFile
---@field call string
---@field path string
---@field stream file*
local File = {}
File.__index = File

function File:__close()
  if io.type(self.stream) == "file" then
    self.stream:close()
  end
end

---@param doing string
---@param ... any what a function of io returned
---@return any result
function File:check(doing, ...)
  return disk.check(self.call, doing, self.path, ...)
end

---Some file systems report a failed write only now.
function File:close()
  self:check("write", self.stream:close())
end

---Iterates over what is left of the file, a block at a time. It works on a pipe too.
---@param size? integer
---@return fun(): string?
function File:rest(size)
  return function() return self:check("read", self.stream:read(size or BLOCK)) end
end

---@param text string
function File:append(text)
  self:check("write", self.stream:write(text))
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
  self:append(text)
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

---@param call string
---@param path any
---@param mode string
---@return file*? stream
---@return string? why
---@return integer? code
local function open(call, path, mode)
  options.check_value(call, "the path", path, options.path)
  return needs.library(call, "io").open(path, mode)
end

---@param call string
---@param doing string
---@param path string
---@param ... any what `open` returned
---@return ergodic.DiskFile
local function new(call, doing, path, ...)
  return setmetatable({ call = call, path = path, stream = disk.check(call, doing, path, ...) }, File)
end

---@param call string
---@param path any
---@return ergodic.DiskFile
function disk.to_read(call, path)
  return new(call, "open", path, open(call, path, "rb"))
end

---The same, but nil if there is no such file.
---@param call string
---@param path string
---@return ergodic.DiskFile?
function disk.find(call, path)
  local stream, why, code = open(call, path, "rb")
  return code ~= NO_SUCH_FILE and new(call, "open", path, stream, why) or nil
end

---Creates the file if there is none, and leaves its contents alone.
---@param call string
---@param path string
---@return ergodic.DiskFile
function disk.to_change(call, path)
  new(call, "write", path, open(call, path, "ab")):close()
  return new(call, "write", path, open(call, path, "r+b"))
end

---Creates the file, or empties it.
---@param call string
---@param path any
---@param name? string what messages call it, if not its path
---@return ergodic.DiskFile
function disk.to_replace(call, path, name)
  return new(call, "write", name or path, open(call, path, "wb"))
end

---Writes a whole file.
---@param call string
---@param path any
---@param text string
function disk.write(call, path, text)
  local file <close> = disk.to_replace(call, path)
  file:append(text)
  file:close()
end

---Makes the names of new files beside `path` durable.
---@param call string
---@param path string
function disk.sync_folder(call, path)
  local folder <close> = disk.to_read(call, path:match("^.*/") or ".")
  folder:sync()
end

return disk
