-- A chain as a string: what it needs to go on exactly, and what shows that it goes on with the same model.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local plain = require "ergodic.base.plain"
local probes = require "ergodic.sampling.probes"
local public = require "ergodic.public"

local saved = {}

local MAGIC, VERSION = "ergodic chain\n", 1
local HEADER = "<c" .. #MAGIC .. "i4j"
local DENSITY_TOLERANCE = 1e-9
local PROBE_DISTANCES = { 0, 0.01, 0.1 }

---@class ergodic.Saved
---@field engine? string
---@field state any
---@field parameters table
---@field kernel string
---@field fixed table<integer, number>
---@field seed integer
---@field chain_id integer
---@field warmup integer
---@field compiled boolean
---@field probes { values: number[], log_density: number }[]
---@field processor string

---The form of a saved chain.
---@param engine string the form of its engine
---@return ergodic.Form
function saved.form(engine)
  return {
    engine = engine, parameters = "table", fixed = { each = "float" }, seed = "integer", chain_id = "integer",
    warmup = "count", kernel = "string", compiled = "boolean", processor = "string",
    probes = { each = { values = { each = "float" }, log_density = "float" } },
  }
end

---@param value any
---@return any
local function plain_option(value)
  if type(value) ~= "table" then
    return type(value) == "function" and "function" or type(value) == "number" and value + 0.0 or value
  end
  local copy = {}
  for key, entry in pairs(value) do
    copy[key] = plain_option(entry)
  end
  return copy
end

---A kernel as plain data, with "function" for each of the user's.
---@param kernel ergodic.Kernel|function
---@return table|string
local function describe(kernel)
  if type(kernel) == "function" then
    return "function"
  end
  local options = plain_option(kernel.options)
  for i, part in ipairs(kernel.parts or {}) do
    options[i] = describe(part)
  end
  return { name = kernel.name, options = options }
end

---@param name any
---@return function?
local function constructor_of(name)
  local module = public.module_of[name]
  return module and module:find("^ergodic%.kernels%.") and require(module)[name] or nil
end

---@param description any
---@return ergodic.Kernel?
local function rebuild(description)
  local construct = type(description) == "table" and constructor_of(description.name)
  if not construct or type(description.options) ~= "table" or description.options.propose or description.visited then
    return nil
  end
  local options = {}
  description.visited = true -- saved kernels are trees, whatever damaged bytes may say
  for key, value in pairs(description.options) do
    options[key] = value
    if math.type(key) == "integer" then
      options[key] = rebuild(value)
      if not options[key] then
        return nil
      end
    end
  end
  return construct(options)
end

---@param problem ergodic.Problem
---@param values number[]
---@return number
function saved.log_density(problem, values)
  core.switch_streams(problem.seed, "fingerprint")
  return core.log_density(problem:plain_density(), values)
end

---The density at the current state and at points near it, where a kernel might look next.
---@param walker ergodic.Walker
---@return table[]
local function fingerprint(walker)
  local problem, points = walker.setup.problem, {}
  for i, distance in ipairs(walker.density and PROBE_DISTANCES or {}) do
    core.switch_streams(problem.seed, "probes", i)
    local values = walker.engine:values()
    values = distance > 0 and probes.near(problem, values, distance) or values
    points[i] = { values = values, log_density = saved.log_density(problem, values) }
  end
  return points
end

---@param setup ergodic.Setup
---@return table names and constraints
local function parameters_of(setup)
  local layout, constraints = setup.problem.layout, {}
  if setup.step and not setup.problem.model.params then
    return {}
  end
  for i, field in ipairs(layout.fields) do
    constraints[i] = { field.constraint, field.lo + 0.0, field.hi + 0.0 }
  end
  return { names = layout.names, constraints = constraints }
end

---All that is saved but the engine. Runs inside guard.call.
---@param walker ergodic.Walker
---@return ergodic.Saved
function saved.describe(walker)
  local setup, problem = walker.setup, walker.setup.problem
  return {
    state = walker:state(),
    parameters = parameters_of(setup),
    kernel = plain.encode(describe(setup.kernel)),
    fixed = plain_option(problem.fixed),
    seed = problem.seed,
    chain_id = walker.id,
    warmup = setup.warmup,
    compiled = problem.compiled ~= nil,
    probes = fingerprint(walker),
    processor = core.processor(),
  }
end

---Runs inside guard.call.
---@param walker ergodic.Walker
---@return string
function saved.write(walker)
  local record = saved.describe(walker)
  record.engine = walker.engine:save()
  local body, obstacle = plain.encode(record)
  if not body then
    errors.raise("chain:save: only plain data can be saved, but the state holds %s", obstacle)
  end
  return string.pack(HEADER, MAGIC, VERSION, core.checksum(body)) .. body
end

---@param call string
---@param text any
---@return ergodic.Saved
function saved.read(call, text)
  if type(text) ~= "string" or #text < string.packsize(HEADER) or text:sub(1, #MAGIC) ~= MAGIC then
    errors.raise("%s: this is not a saved chain; it must be a string from chain:save()", call)
  end
  local _, version, checksum, position = string.unpack(HEADER, text)
  if version ~= VERSION then
    errors.raise("%s: the chain was saved in format version %d, and this build reads %d", call, version, VERSION)
  end
  local body = text:sub(position)
  local record = core.checksum(body) == checksum and plain.decode_record(body, saved.form("string"))
  if not record then
    errors.raise("%s: the saved chain is damaged: its checksum or contents are wrong", call)
  end
  return record --[[@as ergodic.Saved]]
end

---The saved kernel, unless it held a user's function.
---@param record ergodic.Saved
---@return ergodic.Kernel?
function saved.kernel(record)
  return rebuild(plain.decode_record(record.kernel, "table"))
end

---Gives the options that were left out their saved values, and starts the chain at the saved state.
---@param record ergodic.Saved
---@param opts table<string, any>
function saved.fill_options(record, opts)
  opts.init, opts.restoring = record.state, true
  opts.kernel = opts.kernel or saved.kernel(record)
  for _, name in ipairs({ "seed", "chain_id", "warmup" }) do
    opts[name] = opts[name] or record[name]
  end
  if opts.compile == nil then
    opts.compile = record.compiled
  end
end

---@param a number
---@param b number
---@param tolerance? number
---@return boolean
function saved.is_close(a, b, tolerance)
  if not (math.abs(a) < math.huge and math.abs(b) < math.huge) then
    return not (math.abs(a) < math.huge or math.abs(b) < math.huge)
  end
  return math.abs(a - b) <= (tolerance or DENSITY_TOLERANCE) * (1 + math.abs(a))
end

---What differs between the saved chain and a new one, if anything. Runs inside guard.call.
---@param record ergodic.Saved
---@param walker ergodic.Walker
---@return string?
function saved.difference(record, walker)
  local setup, problem = walker.setup, walker.setup.problem
  if plain.encode(record.parameters) ~= plain.encode(parameters_of(setup)) then
    return "other parameter names or constraints"
  elseif record.kernel ~= plain.encode(describe(setup.kernel)) then
    return "another kernel, or other options for it; pass the same kernel again"
  elseif plain.encode(plain_option(problem.fixed)) ~= plain.encode(record.fixed) then
    return "other values for fixed"
  end
  for name, value in pairs({ seed = problem.seed, chain_id = walker.id, warmup = setup.warmup }) do
    if record[name] ~= value then
      return ("%s = %d, not %d"):format(name, record[name], value)
    end
  end
  for _, probe in ipairs(walker.density and record.probes or {}) do
    if not saved.is_close(probe.log_density, saved.log_density(problem, probe.values)) then
      return "another log density: the model or the data have changed"
    end
  end
  if record.compiled ~= (problem.compiled ~= nil) then
    return ("compile = %s"):format(record.compiled)
  end
end

---Puts the saved chain into a new walker, or refuses. Runs inside guard.call.
---@param record ergodic.Saved
---@param walker ergodic.Walker
---@return string? note for the user, if the draws will not be exactly those of an unbroken run
function saved.load(record, walker)
  local call, differs = walker.setup.problem.call, saved.difference(record, walker)
  if differs then
    errors.raise("%s: the chain was saved with %s", call, differs)
  elseif not walker.engine:load(record.engine) or plain.encode(walker:state()) ~= plain.encode(record.state) then
    errors.raise("%s: the saved chain is damaged, or was saved by another build", call)
  elseif record.processor ~= core.processor() then
    return ("saved on %s and restored on %s: the chain is valid, but its bits may differ from an unbroken run's")
      :format(record.processor, core.processor())
  end
end

return saved
