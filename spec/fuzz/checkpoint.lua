-- mc.sample with `resume`. An input is the body of a checkpoint, and gets a right header and checksum here.

local core = require "ergodic.core"
local mc = require "ergodic"
local refusal = require "spec.support.refusal"
local shell = require "spec.support.shell"

local HEADER = "<c19j"

local folder = shell.new_folder()
local prefix = folder .. "/run"

local function density(x) return -x[1] ^ 2 - x[2] ^ 2 end

local function sample(draws)
  return mc.sample(density, {
    init = { 0, 0 }, chains = 1, warmup = 5, draws = draws, thin = 1, seed = 1, compile = false,
    output = prefix, resume = true,
  })
end

local function replace(suffix, bytes)
  os.remove(prefix .. suffix)
  shell.write(prefix .. suffix, bytes)
end

sample(3)
local draws, examples, magic = shell.read(prefix .. "_1.csv"), {}, nil
for slot = 1, 2 do
  local text = shell.read(prefix .. "_1.checkpoint" .. slot)
  magic, examples[slot] = HEADER:unpack(text), text:sub(HEADER:packsize() + 1)
end

local function try(body)
  replace("_1.csv", draws)
  replace("_1.checkpoint1", HEADER:pack(magic, core.checksum(body)) .. body)
  os.remove(prefix .. "_1.checkpoint2")
  local fit = refusal.or_result(sample, 5)
  if fit then
    refusal.or_result(tostring, fit)
  end
  return fit
end

return setmetatable({ examples = examples, try = try }, { __gc = function() shell.remove_folder(folder) end })
