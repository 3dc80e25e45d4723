-- One job of an array: runs one chain of the cross-section fit, to files.
--
--   ergodic chain.lua FOLDER NUMBER
--
-- All jobs share a seed, so together they give the very chains of one run. A job that is killed or
-- requeued carries on from its checkpoint.

local mc = require "ergodic"

local folder, number = arg[1], math.tointeger(tonumber(arg[2] or ""))
assert(folder and number, "usage: ergodic chain.lua FOLDER NUMBER")

local nc1pi0 = dofile(arg[0]:gsub("[^/]*$", "", 1) .. "../nc1pi0/model.lua")

mc.sample(nc1pi0.model, {
  data = nc1pi0.counts,
  seed = 1,
  chains = 1,
  chain_id = number,
  output = folder .. "/run",
  resume = true,
})
