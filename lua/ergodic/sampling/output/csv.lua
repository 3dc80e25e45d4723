-- One chain's Stan CSV file while it grows. Its header is padded to a fixed size, so that the counts
-- in it can change without moving the rows.

local core = require "ergodic.core"
local disk = require "ergodic.base.disk"
local errors = require "ergodic.base.errors"
local headers = require "ergodic.files.stan.header"

local csv = {}

local HEADER_ROOM = 256
local START_BYTES = 4096

---The rows that a file holds.
---@class ergodic.Extent
---@field offset integer where they start
---@field rows integer
---@field bytes integer
---@field sum integer their checksum

---@param mark integer
---@return string
local function first_line(mark)
  return ("# ergodic_run = %016x\n"):format(mark)
end

---No rows yet, after a header with room for any counts.
---@param fit table the fields of one
---@param chain ergodic.FitChain
---@param ids integer[]
---@return ergodic.Extent
function csv.empty(fit, chain, ids)
  local uncounted = { id = chain.id, step_size = chain.step_size, inverse_metric = chain.inverse_metric }
  return { offset = #headers.text(fit, uncounted, 0, ids) + HEADER_ROOM, rows = 0, bytes = 0, sum = 0 }
end

---@param mark integer of the run
---@param header string
---@param size integer
---@return string
function csv.padded(mark, header, size)
  local settings, rest = (first_line(mark) .. header):match("^(.-\n)(lp__,.*)$")
  local text = settings .. "#" .. (" "):rep(size - #settings - #rest - 2) .. "\n" .. rest
  assert(#text == size, "the header has outgrown its room")
  return text
end

---Writes the draws from row `first` on after the extent, and returns the longer one.
---@param file ergodic.DiskFile
---@param extent ergodic.Extent
---@param order integer[] the column of the draws that each field holds
---@param draws ergodic.Draws
---@param first integer
---@return ergodic.Extent
function csv.append(file, extent, order, draws, first)
  local sum, bytes = file:write_rows(extent.offset + extent.bytes, draws, order, first, extent.sum)
  local rows = draws:rows() + 1 - first
  return { offset = extent.offset, rows = extent.rows + rows, bytes = extent.bytes + bytes, sum = sum }
end

---Whether the file still has these rows.
---@param call string
---@param path string
---@param extent ergodic.Extent
---@param on_block? fun(block: string)
---@return boolean
function csv.holds(call, path, extent, on_block)
  local file <close> = disk.find(call, path)
  if not file or file:size() < extent.offset + extent.bytes then
    return extent.rows == 0
  end
  local sum = 0
  for block in file:blocks(extent.offset, extent.bytes) do
    sum = core.running_sum(sum, block)
    if on_block then
      on_block(block)
    end
  end
  return sum == extent.sum
end

---The first `rows` of the extent.
---@param path string
---@param extent ergodic.Extent
---@param order integer[]
---@param rows integer
---@return ergodic.Draws
function csv.load(path, extent, order, rows)
  local draws, rest = core.draws(#order), ""
  draws:reserve(rows)
  local function parse(block)
    local text = rest .. block
    local position = core.parse_rows(draws, order, text, 1, rows)
    rest = draws:rows() < rows and text:sub(position) or ""
  end
  if not csv.holds("fit", path, extent, parse) or draws:rows() < rows then
    errors.raise("fit: its draws were in %s, which has been changed or removed; mc.sample with resume = true "
      .. "makes them again", path)
  end
  return draws
end

---The seed in the header of a run's file, for when no checkpoint has survived.
---@param call string
---@param path string
---@return integer?
function csv.seed(call, path)
  local file <close> = disk.find(call, path)
  local seed = file and file:read(0, START_BYTES):match("^# ergodic_run = .-\n# seed = (%-?[0-9]+)\n")
  return seed and math.tointeger(tonumber(seed))
end

---Whether writing over the file loses nothing: it is this run's, or is cut short before any draws.
---@param call string
---@param path string
---@param mark integer
---@return boolean
function csv.is_expendable(call, path, mark)
  local file <close> = disk.find(call, path)
  local start, line = file and file:read(0, START_BYTES) or "", first_line(mark)
  local is_only_settings = #start < START_BYTES and start:find("^# ergodic_run") and not start:find("\n[^#]")
  return start:sub(1, #line) == line:sub(1, #start) or is_only_settings == true
end

return csv
