-- What the fuzzers in spec/fuzz found, and a short seeded run of each.
local core = require "ergodic.core"
local mc = require "ergodic"
local mutate = require "spec.support.mutate"
local plain = require "ergodic.base.plain"

describe("damaged input gives a result or a clear refusal", function()
  for name, count in pairs { saved_chain = 1500, checkpoint = 60, draws = 1500, numbers = 2000, data_files = 3000 } do
    it("in " .. name, function()
      local target = require("spec.fuzz." .. name)
      math.randomseed(1)
      for _ = 1, count do
        target.try(mutate(target.examples[math.random(#target.examples)]))
      end
    end)
  end
end)

describe("a saved chain with a right checksum is refused", function()
  local HEADER = "<c18j"
  local function density(x) return -x * x end
  local text = mc.chain(density, { init = 0, kernel = mc.metropolis { scale = 1 }, seed = 1 }):advance(9):save()

  local function with_nan(engine, value, occurrence)
    local seen = 0
    return (engine:gsub(string.pack("d", value):gsub("%W", "%%%0"), function()
      seen = seen + 1
      return seen == occurrence and string.pack("d", 0 / 0)
    end))
  end

  for fault, change in pairs {
    ["its kernel cut short"] = function(record) record.kernel = record.kernel:sub(1, -2) end,
    ["a probe without a density"] = function(record) record.probes[1].log_density = nil end,
    ["NaN for its state"] = function(record) record.engine = with_nan(record.engine, record.state, 1) end,
    ["NaN for its kernel's point"] = function(record) record.engine = with_nan(record.engine, record.state, 2) end,
  } do
    it("with " .. fault, function()
      local record = plain.decode(text:sub(HEADER:packsize() + 1))
      change(record)
      local body = plain.encode(record)
      assert.error_matches(function()
        mc.restore(density, HEADER:pack(HEADER:unpack(text), core.checksum(body)) .. body)
      end, "^mc.restore: the .*chain [iw]a?s ")
    end)
  end
end)

describe("a checkpoint with a right checksum is passed over", function()
  local target = require "spec.fuzz.checkpoint"
  for fault, change in pairs {
    ["a negative size"] = function(record) record.bytes = -1 end,
    ["no names"] = function(record) record.identity.names = nil end,
    ["no options"] = function(record) record.identity.given = nil end,
    ["no seed"] = function(record) record.identity.chain.seed = nil end,
  } do
    it("with " .. fault, function()
      local version, record = target.examples[1]:sub(1, 4), plain.decode(target.examples[1]:sub(5))
      change(record)
      assert.equal(5, target.try(version .. plain.encode(record)):size())
    end)
  end
end)
