-- Each reader's numbers, against Lua's own conversion, which is the C library's.

local in_memory = require "spec.support.in_memory"
local mc = require "ergodic"

local function agree(reader, text, value)
  if value ~= nil and (type(value) ~= "number" or value + 0.0 ~= tonumber(text) + 0.0) then
    error(("%s reads %s as %s"):format(reader, text, value))
  end
end

local function try(text)
  local fit = in_memory(mc.load, "lp__,x\n0," .. text .. "\n")
  local columns = in_memory(mc.read_csv, "x,y\n" .. text .. ",0.5\n")
  local object = in_memory(mc.read_json, '{"x":' .. text .. "}")
  if text:find("^[-+]?[%d.][-+%d.eE]*$") and tonumber(text) then
    agree("mc.load", text, assert(fit, "mc.load refuses " .. text):draws("x")[1])
    agree("mc.read_csv", text, assert(columns, "mc.read_csv refuses " .. text).x[1])
    agree("mc.read_json", text, object and object.x)
  end
end

local examples = {
  "0", "-1.5", "1e-320", "1.7976931348623157e308", "9007199254740993", "2.4703282292062328e-324", ".5E+3",
  "0.1000000000000000055511151231257827021181583404541015625", "123456789012345678901234567890", "-inf", "NaN",
}

return { examples = examples, try = try }
