-- How the files here were made. They stand for what users have on disk, so never make them again
-- after a release: give a new format a new folder.

local fixture = require "spec.data.format1.model"
local mc = require "ergodic"

local FOLDER = "spec/data/format1/"

for _, name in ipairs({ "run_1.csv", "run_1.checkpoint1", "run_1.checkpoint2" }) do
  os.remove(FOLDER .. name)
end
mc.sample(fixture.model, { output = FOLDER .. "run", chains = 1, warmup = 200, draws = 10, thin = 2, seed = 1 })
os.remove(FOLDER .. "run.lock")

local chain = mc.chain(fixture.model, { kernel = fixture.kernel, warmup = 200, seed = 1 }):advance(120)
assert(io.open(FOLDER .. "chain.saved", "wb")):write(chain:save()):close()
local state = chain:state()
assert(io.open(FOLDER .. "state.txt", "w")):write(("%a %a %a %a\n"):format(state.a, state.b, state.c, state.d)):close()
