-- The statistics that a test of a model watches: its `test`, or else the defaults. A pilot of
-- draws from the prior fixes them before any replicate is run.

local columns = require "ergodic.expect.statistics.columns"
local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local guard = require "ergodic.base.guard"
local outline = require "ergodic.expect.statistics.outline"
local tables = require "ergodic.base.tables"

local statistics = {}

local PILOT_DRAWS = 1000
local PILOT_PLAN = { purpose = "pilot", gaps = {} }
local MOST_GIVEN, MOST_DEFAULT, MOST_DATA_SUMMARIES = 1024, 256, 64
local LEAST_EXAMPLES, MOST_SURVEY_VISITS = 100, 300000

---@class ergodic.Feature
---@field kind "plain"|"residual"|"product"
---@field name string a residual has the name of its statistic
---@field label string in full
---@field on_data? boolean whether it involves the data
---@field text? boolean whether its numbers stand for strings

---@class ergodic.Statistics
---@field call string
---@field subject table what core.replicates takes
---@field features ergodic.core.Features
---@field list ergodic.Feature[]
---@field names string[] the labels
---@field text table<integer, true> the columns that stand for strings
---@field size integer roughly how many numbers the statistics and the data hold
---@field plain integer how many come first and are plain
---@field columns string[] the plain statistics, then the data's summaries
local Statistics = {}
Statistics.__index = Statistics

---A correct kernel need not round as the prior does, and a log density may be constant but for that.
---@param log_density any
---@return any
local function coarsen(log_density)
  local coarse = 2.0 ^ 22
  return type(log_density) == "number" and (log_density + coarse) - coarse or log_density
end

---@param model table
---@return fun(state: any, data: any): table
local function default_test(model)
  local logprior, loglik = model.logprior, model.loglik
  return function(state, data)
    local prior = logprior and coarsen(logprior(core.copy(state), data))
    -- Outside the prior's support the likelihood may have no meaning.
    local likelihood = loglik and (prior == -math.huge and prior or coarsen(loglik(core.copy(state), data)))
    return { state, prior, likelihood }
  end
end

---Looks at examples until new places stop turning up in them.
---@param subject table
---@param with_data boolean
---@return ergodic.Outline of the statistics
---@return ergodic.Outline of the data
local function survey(subject, with_data)
  local values, data_sets = outline.new(), outline.new()
  local known, needed = 0, LEAST_EXAMPLES
  core.switch_streams(subject.seed, "survey")
  for example = 1, PILOT_DRAWS do
    local state = core.copy(subject.genprior())
    local data = subject.gendata(core.copy(state), subject.data)
    values:learn(subject.test(state, data))
    data_sets:learn(with_data and data or nil)
    if values.nodes + data_sets.nodes > known then
      known, needed = values.nodes + data_sets.nodes, example == 1 and needed or PILOT_DRAWS
    end
    if example >= needed or (example >= 3 and values.visits + data_sets.visits > MOST_SURVEY_VISITS) then
      break
    end
  end
  return values, data_sets
end

---@param model table
---@param values ergodic.Outline
---@return userdata reader
---@return string[] names
---@return table<integer, true> text
function Statistics:read_values(model, values)
  if not model.test then
    local reader, names, text = columns.reader(values, {
      most = MOST_DEFAULT, bare = "theta", summaries = true, root_names = { "", "logprior", "loglik" },
    })
    for i, name in ipairs(names) do
      local index = name == "theta" and 1 or tonumber(name:match("^theta%[(%d+)%]$"))
      names[i] = model.names and rawget(model.names, index) or name
    end
    if #names == 0 then
      errors.raise("%s: genprior returned no numbers, booleans or strings; the model needs a test", self.call)
    end
    return reader, names, text
  end
  local reader, names, text = columns.reader(values, { most = MOST_GIVEN, bare = "test" })
  if next(text) or #names == 0 then
    errors.raise("%s: test must return numbers or booleans, but %s", self.call,
      next(text) and names[next(text)] .. " is a string" or "returned none")
  end
  return reader, names, text
end

---@param words string[]
---@return string
local function join(words)
  if #words > 3 then
    return ("%s, %s and %d more"):format(words[1], words[2], #words - 2)
  end
  return #words == 1 and words[1] or table.concat(words, ", ", 1, #words - 1) .. " and " .. words[#words]
end

---@param used integer[] its own column, then its predictors'
---@return ergodic.Feature
function Statistics:describe_residual(used)
  local name, given = self.columns[used[1]], {}
  for i = 2, #used do
    given[#given + 1] = used[i] <= self.plain and self.columns[used[i]] or nil
  end
  local on_data = #given < #used - 1
  given[#given + 1] = on_data and "the data" or nil
  local label = name .. " given " .. join(given)
  return { kind = "residual", name = name, label = label, on_data = on_data, text = self.text[used[1]] }
end

function Statistics:describe_features()
  for i = 1, self.plain do
    self.list[i] = { kind = "plain", name = self.columns[i], label = self.columns[i], text = self.text[i] }
  end
  local derived, residuals = self.features:derived()
  for i, used in ipairs(derived) do
    local product = self.columns[used[1]] .. " * " .. self.columns[used[2]]
    self.list[self.plain + i] = i <= residuals and self:describe_residual(used)
      or { kind = "product", name = product, label = product, on_data = used[2] > self.plain }
  end
  for i, feature in ipairs(self.list) do
    self.names[i] = feature.label
  end
end

---@class ergodic.Fault what the replicate loop raises when a closure returns something unusable
---@field closure "genprior"|"step" where the state came from
---@field replicate integer
---@field steps integer taken in its block so far
---@field not_finite? number
---@field nan_column? number
---@field no_state? number

---Calls the replicate loop. A fault that may be the kernel's is returned, and misuse is raised.
---@param loop function
---@param ... any its arguments after the subject
---@return string? block
---@return any moved or the ergodic.Fault
---@return integer? steps
function Statistics:run(loop, ...)
  local streams = core.streams(self.subject.seed, "statistics")
  local ok, result, moved, steps = pcall(guard.call, streams, loop, self.subject, ...)
  if ok then
    return result, moved, steps
  elseif result == nil or not rawequal(result, self.subject.fault) then
    error(result, 0)
  elseif result.no_state then
    errors.raise("%s: stepMCMC returned nil; it must return the state, even if it changes it in place", self.call)
  elseif result.closure == "step" then
    return nil, result
  elseif result.nan_column then
    errors.raise("%s: the statistic %s is NaN for a draw from genprior", self.call, self.columns[result.nan_column])
  end
  errors.raise("%s: genprior returned a state that holds %s", self.call, errors.describe(result.not_finite))
end

---Runs the pilot. It switches streams, so call it inside with_streams.
---@param call string
---@param model table
---@param data any the `data` option
---@param seed integer
---@param with_residuals? boolean also for the model's own `test`; the defaults always have them
---@return ergodic.Statistics
function statistics.new(call, model, data, seed, with_residuals)
  local subject = {
    genprior = model.genprior,
    gendata = model.gendata or function() end,
    test = model.test or default_test(model),
    data = core.copy(data),
    seed = seed,
  }
  local self = setmetatable({ call = call, subject = subject, list = {}, names = {} }, Statistics)
  with_residuals = with_residuals or not model.test
  local values, data_sets = survey(subject, with_residuals)
  self.size = values.nodes + data_sets.nodes
  local summaries
  subject.state_reader, self.columns, self.text = self:read_values(model, values)
  subject.data_reader, summaries = columns.reader(data_sets, {
    most = MOST_DATA_SUMMARIES, bare = "data", prefix = "data", summaries = true, varying_only = true,
  })
  self.plain = #self.columns
  tables.extend(self.columns, summaries)
  self.features = core.features(self:run(core.replicates, PILOT_PLAN, 1, PILOT_DRAWS), {
    plain = self.plain, columns = #self.columns, residuals = with_residuals, products = not model.test,
  })
  self:describe_features()
  return self
end

---The statistics of one state, in the order of `names`; NaN where one is absent.
---@param state any
---@param data any
---@return number[]? values nil if a statistic of this state is NaN
---@return string? name that statistic's
function Statistics:evaluate(state, data)
  local row, fault = self:run(core.row_of, state, data)
  if not row then
    return nil, self.columns[fault.nan_column]
  end
  return self.features:values(row, PILOT_PLAN)
end

---The columns that follow the plain statistics.
---@param state any one whose statistics are not NaN
---@param data any
---@return number[]
function Statistics:data_summaries(state, data)
  local row = assert(self:run(core.row_of, state, data))
  local values = { ("d"):rep(#self.columns):unpack(row) }
  return tables.slice(values, self.plain + 1, #self.columns)
end

return statistics
