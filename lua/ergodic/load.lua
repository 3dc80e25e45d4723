-- mc.load: a fit from Stan CSV files, one per chain. files/stan/save.lua writes them.

local columns = require "ergodic.files.stan.columns"
local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local fits = require "ergodic.fit"
local models = require "ergodic.model"
local options = require "ergodic.base.options"
local read = require "ergodic.files.stan.read"
local states = require "ergodic.files.stan.states"
local tables = require "ergodic.base.tables"

local loading = {}

local CALL = "mc.load"
local LOAD_OPTIONS = { model = options.anything, data = options.anything, partial = options.typed("boolean", false) }

---@param file ergodic.ChainFile
---@param first ergodic.ChainFile
local function check_columns(file, first)
  for _, part in ipairs { "names", "sampler" } do
    for i = 1, math.max(#file[part], #first[part]) do
      if file[part][i] ~= first[part][i] then
        errors.raise("%s: the files have different columns: %s has %s where %s has %s",
          CALL, file.path, errors.describe(file[part][i]), first.path, errors.describe(first[part][i]))
      end
    end
  end
end

---In our files, one seed and one id make one stream of random numbers. CmdStan can write the same
---pair for all the chains of a run, so elsewhere only equal draws show a copy.
---@param a ergodic.ChainFile
---@param b ergodic.ChainFile
---@return boolean
local function is_same_chain(a, b)
  if a.settings.id ~= b.settings.id or a.settings.seed ~= b.settings.seed then
    return false
  elseif a.settings.seed and a.settings.ergodic_parameters and b.settings.ergodic_parameters then
    return true
  end
  return math.min(a.draws:rows(), b.draws:rows()) > 0
    and (core.draws_start_with(a.draws, b.draws) or core.draws_start_with(b.draws, a.draws))
end

---@param paths any
---@param partial boolean
---@return ergodic.ChainFile[]
local function read_files(paths, partial)
  paths = type(paths) == "string" and { paths } or paths
  if type(paths) ~= "table" or rawlen(paths) == 0 then
    errors.raise("%s: paths must be an array of one or more file names, got %s", CALL, errors.describe(paths))
  end
  local files = {}
  for i = 1, rawlen(paths) do
    local file = read.file(CALL, options.check_value(CALL, ("paths[%d]"):format(i), rawget(paths, i), options.path))
    local is_under_way = file.settings.ergodic_run and file.settings.ergodic_interrupted
    if file.unfinished and not (partial or is_under_way) then
      errors.raise("%s: %s is incomplete: %s; { partial = true } loads its whole rows",
        CALL, file.path, file.unfinished)
    elseif file.draws:rows() == 0 and not (partial or file.settings.ergodic_interrupted) then
      errors.raise("%s: %s has no draws", CALL, file.path)
    end
    check_columns(file, files[1] or file)
    for _, other in ipairs(files) do
      if is_same_chain(file, other) then
        errors.raise("%s: %s is a duplicate of %s: they hold the same chain; give each job its own chain_id or seed",
          CALL, file.path, other.path)
      end
    end
    files[i] = file
  end
  return files
end

---@param file ergodic.ChainFile
---@param position integer
---@return ergodic.FitChain
local function chain_of(file, position)
  local whole = not file.unfinished or nil -- the header's counts are those of the whole run
  return {
    id = file:whole("id") or position, seed = file:whole("seed"), draws = file.draws,
    acceptance = whole and tonumber(file.settings.ergodic_acceptance or ""),
    divergences = whole and file:whole("ergodic_divergences", 0), invalid = whole and file:whole("ergodic_invalid", 0),
    step_size = file.step_size, inverse_metric = file.inverse_metric,
    warmup_seconds = file.seconds["Warm-up"], sampling_seconds = file.seconds.Sampling,
  }
end

---@param list? string
---@return table<string, true>
local function name_set(list)
  local set = {}
  for word in (list or ""):gmatch("[^,]+") do
    set[columns.unescape(word)] = true
  end
  return set
end

---@param list? string
---@return ergodic.Bound[]
local function bounds_of(list)
  local bounds = {}
  for first, last, at in (list or ""):gmatch("(%d+)%-(%d+):([^,]+)") do
    local bound = { first = math.tointeger(first), last = math.tointeger(last), at = tonumber(at) }
    bounds[#bounds + 1] = bound.first and bound.last and bound.at and bound
  end
  return bounds
end

---The fields of a fit that all of its files share.
---@param file ergodic.ChainFile
---@return table
local function shared_fields(file)
  local settings, parameters = file.settings, file:whole("ergodic_parameters", 0)
  local kernel, why = settings.ergodic_kernel or settings.engine, settings.ergodic_why_not_compiled
  local fields = {
    names = file.names, sampler = file.sampler, foreign = not parameters or nil,
    parameters = math.min(parameters or #file.names, #file.names),
    seed = file:whole("seed"), warmup = file:whole("num_warmup", 0), thin = file:whole("thin", 1),
    max_depth = file:whole("max_depth", 1), bounds = bounds_of(settings.ergodic_bounds),
    held = name_set(settings.ergodic_held), discrete = name_set(settings.ergodic_discrete),
    kernel = kernel and columns.unescape(kernel), why_not_compiled = why and columns.unescape(why),
    compiled = settings.ergodic_compiled and settings.ergodic_compiled == "true",
  }
  local parameter_names = tables.slice(file.names, 1, fields.parameters)
  fields.layout = states.new(parameter_names, settings.ergodic_shape, fields.discrete)
  return fields
end

---Reads Stan CSV files, from `fit:save` or from CmdStan, as the chains of one fit. Saved warm-up is left out.
---It refuses files with different columns, and two that hold the same chain.
---Options: `model` and `data`, for the methods that need them, such as `fit:predictive_check`;
---`partial` (false) takes the whole rows of files that are cut short.
---The `output` of an unfinished run needs no option.
---```lua
---local again = mc.load(fit:save("run"))
---```
---@param paths string[]|string
---@param opts? { model?: table, data?: any, partial?: boolean }
---@return ergodic.Fit
function loading.load(paths, opts)
  opts = options.check(CALL, opts, LOAD_OPTIONS)
  local files = read_files(paths, opts.partial)
  local fields = shared_fields(files[1])
  fields.model, fields.data = opts.model and models.check(CALL, opts.model), opts.data
  fields.chains = {}
  for i, file in ipairs(files) do
    fields.chains[i] = chain_of(file, i)
    fields.seed = fields.seed == fields.chains[i].seed and fields.seed or nil
    fields.interrupted = (fields.interrupted or file.unfinished or file.settings.ergodic_interrupted) and true
  end
  return fits.new(fields)
end

return loading
