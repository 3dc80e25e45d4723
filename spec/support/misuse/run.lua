-- Misuses every call in the working folder, and prints what went wrong.
-- Arguments: a seed, and the most spoilt calls to make of each.

local calls = require "spec.support.misuse.calls"
local mc = require "ergodic"
local misuse = require "spec.support.misuse"

local seed, most = tonumber(arg[1]), tonumber(arg[2])

local function note(case, wrong)
  if wrong then
    io.write("wrong: ", case, ": ", wrong, "\n")
  end
end

for _, entry in ipairs(calls) do
  math.randomseed(seed, #entry.name + entry.name:byte(4) * entry.name:byte(-1))
  mc.seed(seed)
  local ok, message = misuse.good(entry, ".")
  note(entry.name, not ok and tostring(message))
  local places = misuse.places(entry, ".")
  for _ = 1, math.min(most, #places * #misuse.values) do
    local place, bad = places[math.random(#places)], misuse.values[math.random(#misuse.values)]
    note(misuse.describe(entry, place, bad), misuse.try(entry, ".", place, bad))
  end
  for _ = 1, most // 10 do
    note(entry.name .. ", emptied", misuse.try_emptying(entry, ".", math.random(1 << math.random(0, 9))))
  end
  note(entry.name .. ", finalised", misuse.try_finalised(entry, "."))
end
io.write("done\n")
