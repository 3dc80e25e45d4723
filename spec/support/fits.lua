-- Fits made from chosen numbers, so that specs of a fit need no sampler.

local core = require "ergodic.core"
local mc = require "ergodic"

local fits = {}

---`row(chain, draw)` returns the sampler's columns, then a value for each name.
function fits.of_rows(fields, row, chains, draws)
  fields.sampler, fields.chains = fields.sampler or { "lp__" }, {}
  for chain = 1, chains or 4 do
    local stored = core.draws(#fields.sampler + #fields.names)
    for draw = 1, type(draws) == "table" and draws[chain] or draws or 1000 do
      stored:append(row(chain, draw))
    end
    fields.chains[chain] = { id = chain, draws = stored }
  end
  return require("ergodic.fit").new(fields)
end

function fits.numbered(stem, count)
  local names = {}
  for i = 1, count do
    names[i] = ("%s[%d]"):format(stem, i)
  end
  return names
end

---A standard normal by Box and Muller's method, from math.random.
function fits.normal()
  return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random())
end

---Returns a function that gives the next value of a stationary AR(1) series of variance 1.
function fits.autoregression(rho)
  local x = fits.normal()
  return function()
    x = rho * x + math.sqrt(1 - rho ^ 2) * fits.normal()
    return x
  end
end

function fits.series(count, next_value)
  local values = {}
  for i = 1, count do
    values[i] = next_value(i)
  end
  return values
end

---The chains of one column of spec/data/chains.csv, with `change` applied to each draw.
function fits.oracle_chains(name, change)
  fits.oracle = fits.oracle or mc.read_csv("spec/data/chains.csv")
  local chains = { {}, {}, {}, {} }
  for i, chain in ipairs(fits.oracle.chain) do
    table.insert(chains[chain], change(fits.oracle[name][i]))
  end
  return chains
end

return fits
