-- Inputs for the suites that time a fit's methods.

local core = require "ergodic.core"
local mc = require "ergodic"

local fits = {}

function fits.autoregression(count, rho)
  local series = mc.normal.draw(0, 1, count)
  for i = 2, count do
    series[i] = series[i] + rho * series[i - 1]
  end
  return series
end

---Returns a function that makes a fit with nothing cached, from the same four chains each time.
function fits.maker(parameters, draws)
  local names, chains = {}, {}
  for i = 1, parameters do
    names[i] = ("theta[%d]"):format(i)
  end
  for chain = 1, 4 do
    chains[chain] = { id = chain, draws = core.draws(parameters + 1) }
    chains[chain].draws:reserve(draws // 4)
    local row = mc.normal.draw(0, 1, parameters + 1)
    for _ = 1, draws // 4 do
      for i = 1, #row do
        row[i] = 0.5 * row[i]
      end
      row = mc.normal.draw(row, 1)
      chains[chain].draws:append(row)
    end
  end
  return function()
    return require("ergodic.fit").new { names = names, sampler = { "lp__" }, chains = chains, seed = 1 }
  end
end

return fits
