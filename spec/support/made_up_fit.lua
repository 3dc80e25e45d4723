-- A fit with draws that the spec chooses: `value(chain, row, index)` is the draw of names[index].

local core = require "ergodic.core"

return function(names, chain_count, rows, value, fields)
  fields = fields or {}
  fields.names, fields.sampler, fields.chains = names, { "lp__" }, {}
  for chain = 1, chain_count do
    local draws = core.draws(#names + 1)
    for row = 1, rows do
      local values = { 0 }
      for index = 1, #names do
        values[index + 1] = value(chain, row, index)
      end
      draws:append(values)
    end
    fields.chains[chain] = { id = chain, draws = draws }
  end
  return require("ergodic.fit").new(fields)
end
