-- A data file as UTF-8 text, and errors that name a line of it.

local core = require "ergodic.core"
local disk = require "ergodic.base.disk"
local errors = require "ergodic.base.errors"

local MOST_BYTES = 1 << 28

---@class ergodic.Source
---@field call string
---@field path string
---@field text string every line ends in "\n"
local Source = {}
Source.__index = Source

---@param position integer
---@return integer
function Source:line_at(position)
  return select(2, self.text:sub(1, position - 1):gsub("\n", "")) + 1
end

---Raises a message about the line that holds a byte.
---@param position integer
---@param format string
---@param ... any
function Source:refuse(position, format, ...)
  errors.raise("%s: %s, line %d: %s", self.call, self.path, self:line_at(position), format:format(...))
end

---@param call string
---@param path any
---@return string
local function read_bytes(call, path)
  local file <close> = disk.to_read(call, path)
  local blocks, size = {}, 0
  for block in file:rest() do
    blocks[#blocks + 1], size = block, size + #block
    if size > MOST_BYTES then
      errors.raise("%s: %s is larger than the limit of %d MiB", call, path, MOST_BYTES >> 20)
    end
  end
  return table.concat(blocks)
end

---@param text string
---@return string
local function normalise(text)
  if text:sub(1, 3) == "\u{FEFF}" then
    text = text:sub(4)
  end
  if text:find("\r", 1, true) then
    text = text:gsub("\r\r?\n", "\n"):gsub("\r", "\n")
  end
  return text:sub(-1) == "\n" and text or text .. "\n"
end

local source = {}

---@param call string
---@param path any
---@param encoding? string a name that iconv knows; by default UTF-8, or UTF-16 after its byte-order mark
---@return ergodic.Source
function source.read(call, path, encoding)
  local bytes = read_bytes(call, path)
  local mark = bytes:sub(1, 2)
  encoding = encoding or (mark == "\xFF\xFE" or mark == "\xFE\xFF") and "UTF-16" or "UTF-8"
  local text, whole = bytes, true
  if encoding ~= "UTF-8" or not utf8.len(bytes) then
    text, whole = core.to_utf8(bytes, encoding)
  end
  if not text then
    errors.raise("%s: unknown encoding %s", call, errors.describe(encoding))
  end
  local self = setmetatable({ call = call, path = path, text = normalise(whole and text or text .. "?") }, Source)
  local zero = self.text:find("\0", 1, true)
  if zero then
    self:refuse(zero, "there is a zero byte, so this is not %s text; export the data as text", encoding)
  elseif not whole then
    self:refuse(#self.text, 'this is not %s text; name its encoding, as in { encoding = "windows-1252" }', encoding)
  end
  return self
end

return source
