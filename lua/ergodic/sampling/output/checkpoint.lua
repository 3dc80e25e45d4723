-- A chain's two checkpoint files. They are written in turn, so one is whole whenever the other is not.

local core = require "ergodic.core"
local disk = require "ergodic.base.disk"
local errors = require "ergodic.base.errors"
local plain = require "ergodic.base.plain"
local saved = require "ergodic.sampling.saved"

local checkpoint = {}

local MAGIC, VERSION = "ergodic checkpoint\n", 1
local HEADER = "<c" .. #MAGIC .. "j"

---@class ergodic.Checkpoint: ergodic.Extent
---@field identity ergodic.Identity
---@field engine string
---@field state any if it stays in Lua
---@field steps integer
---@field draws integer that were asked for
---@field warmup_seconds number
---@field sampling_seconds number
---@field processors table<string, true> that have taken its steps
---@field last_draw? { values: number[], log_density: number }
---@field slot? integer the file that it was read from

local FORM = {
  identity = {
    mark = "integer", chain = saved.form("nil"), chains = "count", thin = "count", names = { each = "string" },
    given = { kernel = "boolean", warmup = "integer?", compile = "boolean?" }, refusal = "string?",
    derived_only = "boolean?", init = "integer?", data = "integer?", trials = { each = "table" },
  },
  last_draw = { optional = true, values = { each = "float" }, log_density = "float" },
  engine = "string", steps = "count", draws = "count", processors = "table",
  warmup_seconds = "float", sampling_seconds = "float",
  offset = "count", rows = "count", bytes = "count", sum = "integer",
}

---@param stem string
---@param slot integer 1 or 2
---@return string
function checkpoint.path(stem, slot)
  return stem .. ".checkpoint" .. slot
end

---Returns once the record is durable.
---@param call string
---@param path string
---@param record ergodic.Checkpoint
function checkpoint.write(call, path, record)
  local body = string.pack("<i4", VERSION) .. assert(plain.encode(record))
  local text = string.pack(HEADER, MAGIC, core.checksum(body)) .. body
  local file <close> = disk.to_change(call, path)
  file:write(0, text)
  file:truncate(#text)
  file:sync()
end

---Nil if the file is missing or damaged.
---@param call string
---@param path string
---@return ergodic.Checkpoint?
function checkpoint.read(call, path)
  local file <close> = disk.find(call, path)
  if not file or file:read(0, #MAGIC) ~= MAGIC or file:size() < string.packsize(HEADER .. "i4") then
    return nil
  end
  local text = file:read(0, file:size())
  local _, checksum, start = string.unpack(HEADER, text)
  if core.checksum(text:sub(start)) ~= checksum then
    return nil
  end
  local version, after = string.unpack("<i4", text, start)
  if version ~= VERSION then
    errors.raise("%s: %s has format version %d, and this build reads %d", call, path, version, VERSION)
  end
  return plain.decode_record(text:sub(after), FORM)
end

return checkpoint
