-- Checks the model table that sampling and testing share.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local spelling = require "ergodic.base.spelling"
local tables = require "ergodic.base.tables"

local model = {}

model.fields = {
  "derived", "gendata", "genprior", "loglik", "logprior", "names", "params", "stepMCMC", "target", "test",
}

---@type table<string, type>
local kinds = {}
for _, field in ipairs(model.fields) do
  kinds[field] = (field == "names" or field == "params") and "table" or "function"
end

---@class ergodic.Model
---@field params? table
---@field names? string[]
---@field logprior? fun(state: any, data: any): number
---@field loglik? fun(state: any, data: any): number
---@field target? fun(data: any): userdata a density written in C, made once for each chain
---@field derived? fun(state: any, data: any): any
---@field genprior? fun(): any
---@field gendata? fun(state: any, data: any): any
---@field stepMCMC? fun(state: any, data: any, thinning: integer): any
---@field test? fun(state: any, data: any): any

---Parts of a name which suggest that a function was meant as a term of the density.
local DENSITY_WORDS = { "lik", "prior", "dens", "post", "pdf", "prob", "^log", "^lp", "^ll$" }

---@param key any
---@return boolean
local function sounds_like_density(key)
  for _, word in ipairs(type(key) == "string" and DENSITY_WORDS or {}) do
    if key:lower():find(word) then
      return true
    end
  end
  return false
end

---A model may carry fields of its own, but not one that looks like a slip for a field it lacks.
---@param call string
---@param given table
local function refuse_slips(call, given)
  for key, value in next, given do
    local guess = not kinds[key] and spelling.closest(key, model.fields)
    if guess and given[guess] == nil and type(value) == kinds[guess] then
      errors.raise('%s: unknown model field %s; did you mean "%s"?', call, errors.describe(key), guess)
    elseif not kinds[key] and type(value) == "function" and not (given.logprior and given.loglik)
      and sounds_like_density(key) then
      errors.raise("%s: unknown model field %s; the densities are logprior and loglik", call, errors.describe(key))
    end
  end
end

---@param name any
---@return boolean
local function is_name(name)
  return type(name) == "string" and name ~= ""
end

---Returns the model's fields in a new table. A bare function or C target is the log density.
---@param call string
---@param given any
---@return ergodic.Model
function model.check(call, given)
  if type(given) == "function" then
    return { logprior = given }
  elseif core.target_traits(given) then
    return { target = function() return given end }
  elseif type(given) ~= "table" then
    errors.raise("%s: the model must be a table or a function, got %s", call, errors.describe(given))
  end
  refuse_slips(call, given)
  local checked = {}
  for _, field in ipairs(model.fields) do
    checked[field] = options.check_value(call, "the model's " .. field, given[field], options.typed(kinds[field]))
  end
  if checked.names and not tables.array_length(checked.names, is_name) then
    errors.raise("%s: the model's names must be an array of strings, none of them empty", call)
  elseif checked.target and (checked.logprior or checked.loglik) then
    errors.raise("%s: a model has either a target or logprior and loglik, not both", call)
  end
  return checked
end

---@param call string
---@param checked ergodic.Model
function model.require_density(call, checked)
  if not (checked.logprior or checked.loglik or checked.target) then
    errors.raise("%s: the model has no density; it needs logprior or loglik, or else a stepMCMC to sample with", call)
  end
end

return model
