-- Reads one chain's file a block at a time, so that only its numbers are ever held whole.

local columns = require "ergodic.files.stan.columns"
local core = require "ergodic.core"
local disk = require "ergodic.base.disk"
local errors = require "ergodic.base.errors"
local headers = require "ergodic.files.stan.header"

local BLOCK, LONGEST_LINE, LONGEST_FOOTER, MOST_COUNT = 1 << 20, 1 << 25, 80, 1 << 53

---@class ergodic.ChainFile
---@field call string
---@field path string
---@field line integer the number of lines read
---@field settings table<string, string> from the comments above the header
---@field sampler string[]
---@field names string[]
---@field order integer[]
---@field draws ergodic.Draws
---@field warmup_rows integer saved rows of warm-up that are still to come
---@field step_size? number
---@field inverse_metric? number[]
---@field metric_rows? "diagonal"|"dense" set while the comments hold the inverse metric
---@field seconds table<string, number>
---@field unfinished? string why the file is not the whole of its run
local File = {}
File.__index = File

---@param format string
---@param ... any
function File:refuse(format, ...)
  errors.raise("%s: %s, line %d: %s", self.call, self.path, self.line, format:format(...))
end

---A setting that is a whole number, if the file has it.
---@param key string
---@param least? integer
---@return integer?
function File:whole(key, least)
  local text = self.settings[key]
  local value = text and math.tointeger(tonumber(text))
  if text and not (value and (not least or value >= least and value <= MOST_COUNT)) then
    errors.raise("%s: %s: %s cannot be %s", self.call, self.path, key, errors.describe(text))
  end
  return value
end

---@param text string
---@return string
local function trim(text)
  return text:match("^.*[^ \t\r]", text:find("[^ \t\r]") or #text + 1) or ""
end

---Commas inside brackets, as in B[1,2], do not end a field.
---@param line string
---@return string[]
local function split(line)
  local fields, pieces = {}, {}
  for piece in (line .. ","):gmatch("([^,]*),") do
    pieces[#pieces + 1] = piece
    if piece:find("]", 1, true) or not pieces[1]:find("[", 1, true) then
      local field = trim(table.concat(pieces, ","))
      fields[#fields + 1], pieces = field:match('^"(.*)"$') or field, {}
    end
  end
  fields[#fields + 1] = pieces[1] and table.concat(pieces, ",")
  return fields
end

---@param line string
function File:read_setting(line)
  local key, value = line:match("^#%s*([%w_]+)%s*=(.*)")
  if key and not self.settings[key] then
    self.settings[key] = trim((value:gsub("%(Default%)$", "")))
  end
end

---@param line string
function File:read_remark(line)
  local seconds, phase = line:sub(1, LONGEST_FOOTER):match("([^ ]+) seconds %(([%a-]+)%)")
  local metric = self.inverse_metric
  if seconds then
    self.seconds[phase] = tonumber(seconds)
  elseif line:find("^# Adaptation terminated") and self.settings.save_warmup == nil then
    self.draws:clear()
  elseif line:find("^# Step size = ") then
    self.step_size = tonumber(line:match("= (.*)"))
  elseif line:find("lements of inverse mass matrix:$") then
    self.inverse_metric, self.metric_rows = {}, line:find("Diagonal") and "diagonal" or "dense"
  elseif metric and self.metric_rows then
    local entries = split(line:sub(2))
    for i = #metric + 1, self.metric_rows == "dense" and #metric + 1 or #entries do
      metric[#metric + 1] = tonumber(entries[i] or "")
    end
  end
end

function File:check_settings()
  local version, method = self:whole("ergodic_format", 1), self.settings.method
  if version and version > headers.FORMAT_VERSION then
    errors.raise("%s: %s has format %d, but this version of ergodic reads only up to %d",
      self.call, self.path, version, headers.FORMAT_VERSION)
  elseif method and method ~= "sample" then
    errors.raise("%s: %s comes from Stan's method %s, not from sampling", self.call, self.path, errors.describe(method))
  end
end

---The rows that `steps` steps leave after thinning.
---@param steps integer
---@return integer
function File:thinned(steps)
  return -(-steps // (self:whole("thin", 1) or 1))
end

---@param line string
function File:read_header(line)
  self:check_settings()
  local fields, seen = split(line), {}
  if fields[1] ~= "lp__" then
    self:refuse('this is not Stan CSV, whose header starts with "lp__,"; found %s', errors.describe(line))
  end
  self.sampler, self.names, self.order = columns.decode(fields, self.settings.ergodic_format ~= nil)
  for i, field in ipairs(fields) do
    local name = self.names[i - #self.sampler]
    if field == "" or name and seen[name] then
      self:refuse(field == "" and "column %d has no name" or "column %d repeats the name %s", i, errors.describe(name))
    end
    seen[name or i] = true
  end
  if not self.names[1] then
    self:refuse("the header names no parameters")
  end
  self.draws = core.draws(#fields)
  local saved = self.settings.save_warmup
  if (saved == "1" or saved == "true") and self.settings.algorithm ~= "fixed_param" then
    self.warmup_rows = self:thinned(self:whole("num_warmup", 0) or self:whole("warmup", 0) or 0)
  end
end

---Takes a line that is not a row of draws.
---@param line string
---@param bad_field integer where it stopped being one
function File:read_line(line, bad_field)
  self.line = self.line + 1
  line = trim(line)
  if line:find("^#") then
    local read_comment = self.draws and self.read_remark or self.read_setting
    return read_comment(self, line)
  elseif not line:find("[^,]") then
    return
  elseif not self.draws then
    return self:read_header(line)
  end
  local fields = split(line)
  if #fields ~= #self.order then
    self:refuse("there are %d fields, but the header has %d", #fields, #self.order)
  end
  self:refuse("field %d is not a plain number: %s", bad_field, errors.describe(fields[bad_field]))
end

---Reads rows from `position` for as long as there are any.
---@param text string
---@param position integer
---@return integer position
---@return integer bad_field
function File:read_rows(text, position)
  local before, most = self.draws:rows(), self.warmup_rows > 0 and self.warmup_rows or math.maxinteger
  local after, bad_field = core.parse_rows(self.draws, self.order, text, position, most)
  self.line, self.metric_rows = self.line + self.draws:rows() - before, nil
  if self.draws:rows() == most then
    self.draws:clear()
    self.warmup_rows = 0
    return self:read_rows(text, after)
  end
  return after, bad_field
end

---Reads the whole lines of `text`, and returns the rest.
---@param text string
---@return string
function File:read_lines(text)
  local position, bad_field = 1, 1
  while true do
    if self.draws and text:find("^[^#\r\n]", position) then
      position, bad_field = self:read_rows(text, position)
    end
    local newline = text:find("\n", position, true)
    if not newline then
      return text:sub(position)
    end
    self:read_line(text:sub(position, newline - 1), bad_field)
    position, bad_field = newline + 1, 1
  end
end

---A sampler ends every row, so a last row with no end may have lost digits.
---@param rest string what follows the last newline
function File:finish(rest)
  local steps = self:whole("num_samples", 0)
  if self.draws and rest:find("^%s*[^#%s]") and (steps or #split(rest) < #self.order) then
    self.unfinished = ("line %d is cut short"):format(self.line + 1)
  else
    self:read_lines(rest .. "\n")
  end
  if not self.draws then
    errors.raise("%s: %s has no header line, so it is empty, cut short or not Stan CSV", self.call, self.path)
  elseif self.warmup_rows > 0 then
    self.draws:clear()
  end
  local rows, expected = self.draws:rows(), steps and self:thinned(steps)
  if expected and rows > expected then
    errors.raise("%s: %s has %d draws, but its num_samples and thin make %d", self.call, self.path, rows, expected)
  elseif expected and rows < expected then
    self.unfinished = self.unfinished or ("it is cut short at %d of its %d draws"):format(rows, expected)
  end
end

local read = {}

---@param call string
---@param path string
---@return ergodic.ChainFile
function read.file(call, path)
  local stream <close> = disk.to_read(call, path)
  local file = setmetatable({ call = call, path = path, line = 0, settings = {}, seconds = {}, warmup_rows = 0 }, File)
  local rest
  for block in stream:rest(BLOCK) do
    rest = file:read_lines(rest and rest .. block or block:gsub("^\u{FEFF}", ""))
    if #rest > LONGEST_LINE then
      errors.raise("%s: %s, line %d: longer than the limit of %d MiB", call, path, file.line + 1, LONGEST_LINE >> 20)
    end
  end
  file:finish(rest or "")
  return file
end

return read
