-- mc.read_json: Stan's JSON data format.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local needs = require "ergodic.base.needs"
local options = require "ergodic.base.options"
local sources = require "ergodic.files.source"

local CALL = "mc.read_json"

local json = {}

local MOST_DEPTH = 100

-- Stan's own range. Larger whole numbers stay floats, whose products cannot wrap around.
local MOST_INTEGER = 1 << 31

local NOT_FINITE = {
  NaN = math.abs(0 / 0),
  Inf = math.huge, ["+Inf"] = math.huge, ["-Inf"] = -math.huge,
  Infinity = math.huge, ["+Infinity"] = math.huge, ["-Infinity"] = -math.huge,
}

---Matches the next brace, key or null in valid JSON: its position, its text, and where to go on.
local function landmark_pattern()
  local lpeg = needs.module(CALL, "lpeg")
  local P, S = lpeg.P, lpeg.S
  local quoted = '"' * ("\\" * P(1) + (1 - S'"\\'))^0 * '"'
  local key = quoted * #(S" \t\n"^0 * ":")
  local skipped = (1 - S'"{}n')^1 + (quoted - key) + (P"n" - "null")
  return skipped^0 * lpeg.Cp() * lpeg.C(S"{}" + key + "null") * lpeg.Cp()
end

local landmarks -- made by the first call, so that this module loads without lpeg

---Refuses what decoding would hide: a repeated key, which loses a value, and null, which Stan does not allow.
---@param source ergodic.Source
---@param decoder table
local function check_landmarks(source, decoder)
  landmarks = landmarks or landmark_pattern()
  local objects = {}
  local position, landmark, after = landmarks:match(source.text)
  while position do
    if landmark == "{" then
      objects[#objects + 1] = {}
    elseif landmark == "}" then
      objects[#objects] = nil
    elseif landmark == "null" then
      source:refuse(position, 'null is not a value in a data file; write a missing number as "NaN"')
    else
      local name = decoder.decode(landmark)
      if objects[#objects][name] then
        source:refuse(position, "the name %s appears twice", errors.describe(name))
      end
      objects[#objects][name] = true
    end
    position, landmark, after = landmarks:match(source.text, after)
  end
end

---Gives whole numbers and the names of non-finite ones their Lua values, in place.
---@param container table no deeper than MOST_DEPTH
local function convert(container)
  if container[1] and core.make_integers(container, MOST_INTEGER) == #container then
    return
  end
  for index, value in next, container do
    if type(value) == "table" then
      convert(value)
    elseif type(value) == "string" then
      container[index] = NOT_FINITE[value] or value
    elseif type(value) == "number" and value % 1 == 0 and math.abs(value) <= MOST_INTEGER then
      container[index] = math.tointeger(value)
    end
  end
end

---Reads data in Stan's JSON format: an object of numbers and nested arrays.
---
---Whole numbers up to 2^31 become integers, and a matrix is an array of rows. `NaN`, `Inf`, `-Inf`, `Infinity` and
---`-Infinity` are numbers, with or without quotes. Bad syntax, `null` or a repeated name raises an error with its line.
---
---Options:
---- `encoding`: such as `"windows-1252"`; by default UTF-8, or UTF-16 with a byte-order mark.
---
---```lua
---local data = mc.read_json("spec/data/input/small.json")
---print(data.J, data.y[1])
---```
---@param path string
---@param opts? table
---@return table
function json.read_json(path, opts)
  local settings = options.check(CALL, opts, { encoding = options.typed("string") })
  local source = sources.read(CALL, path, settings.encoding)
  local decoder = needs.module(CALL, "cjson").new() -- with settings of its own, and the locale as it is now
  decoder.decode_max_depth(MOST_DEPTH)
  local ok, data = pcall(decoder.decode, source.text)
  if not ok then
    local cause, position = tostring(data):match("^(.*) at character (%d+)$")
    if not cause then
      error(data, 0)
    end
    source:refuse(math.min(tonumber(position) --[[@as integer]], #source.text), "this is not valid JSON: %s", cause)
  elseif type(data) ~= "table" then
    source:refuse(1, "expected an object or an array, got %s", errors.describe(data))
  end
  check_landmarks(source, decoder)
  convert(data)
  return data
end

return json
