-- Drives a chain from a host's frame loop, on the host's own density.
--
--   build/embed/host examples/embed/frames.lua

local host = require "host"
local mc = require "ergodic"

local FRAMES, STEPS_PER_FRAME = 120, 20

local model = {
  params = { position = mc.real(2) },
  target = function(reading) return host.ring(reading.distance, reading.error) end,
}
local chain = mc.chain(model, { data = { distance = 3, error = 0.2 }, seed = 1 })

while chain.warming_up do
  chain:advance(STEPS_PER_FRAME)
  coroutine.yield()
end

local function follow(frames)
  local total = 0
  for _ = 1, frames do
    local position = chain:advance(STEPS_PER_FRAME):state().position
    total = total + math.sqrt(mc.dot(position, position))
    coroutine.yield()
  end
  print(("mean distance over %d frames: %.2f"):format(frames, total / frames))
end

follow(FRAMES)

-- A new reading arrives. The chain keeps its state and its tuning.
chain:set_data({ distance = 4, error = 0.2 })
follow(FRAMES)
