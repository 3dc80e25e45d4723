-- The model of examples/nc1pi0 with its density in C. Returns the model and the observed counts.
--
--   make hosts
--   bin/ergodic -e 'local model, counts = dofile("examples/embed/nc1pi0.lua")
--     print(mc.sample(model, { data = counts }))'

local mc = require "ergodic"
local new_target = require "embed.nc1pi0"

local folder = (debug.getinfo(1, "S").source:match("^@(.*/)") or "") .. "../nc1pi0/"
local in_lua = dofile(folder .. "model.lua")
local parameters = mc.read_csv(folder .. "parameters.csv")
local columns = mc.read_csv(folder .. "prior_correlation.csv")

local correlation = {}
for i, name in ipairs(parameters.name) do
  correlation[i] = columns[name]
end

local function all_positive(values)
  return math.min(table.unpack(values)) > 0
end

-- The density is zero where a bin expects no events, so the prior's draws keep out of there too.
local function genprior()
  local theta
  repeat
    theta = in_lua.model.genprior()
  until all_positive(theta) or all_positive(in_lua.expected_counts(theta))
  return theta
end

local model = {
  names = parameters.name,
  genprior = genprior,
  gendata = in_lua.model.gendata,
  target = new_target(parameters, correlation, mc.read_csv(folder .. "templates.csv")),
}

return model, in_lua.counts
