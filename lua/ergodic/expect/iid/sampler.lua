-- What the tests of independent draws share: calling the sampler, and checking what it returns.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"
local options = require "ergodic.base.options"
local report = require "ergodic.expect.report"
local sequential = require "ergodic.expect.sequential"
local settings = require "ergodic.expect.settings"

local MOST_DRAWS = 100000000

---@class ergodic.SamplerTest
---@field opts table the checked options
---@field drawn integer
---@field call string
---@field title string
---@field sampler fun(n: integer): number[]
---@field streams userdata
local SamplerTest = {}
SamplerTest.__index = SamplerTest

local sampler = {}

sampler.closure = options.required(options.typed("function"))

---@param call string the public function
---@param title string
---@param draw any the user's sampler
---@param given any the user's options
---@param own_rules? table<string, ergodic.Rule>
---@return ergodic.SamplerTest
function sampler.new(call, title, draw, given, own_rules)
  options.check_value(call, "sampler", draw, sampler.closure)
  local opts = settings.check(call, given, own_rules)
  if opts.maxseqsteps > 1 and opts.n * opts.incn > MOST_DRAWS then
    errors.raise("%s: n * incn must be at most %d, got %.0f", call, MOST_DRAWS, opts.n * opts.incn)
  end
  local streams = core.streams(opts.seed, "iid")
  return setmetatable({ call = call, title = title, sampler = draw, opts = opts, streams = streams, drawn = 0 },
    SamplerTest)
end

---Calls `f` with the test's own streams.
---@param f function
---@param ... any
---@return any ...
function SamplerTest:seeded(f, ...)
  return core.with_streams(self.streams, f, ...)
end

---Draws n values.
---@param n integer
---@param read fun(values: table): any, integer takes them into C, or returns nil and the position of a bad one
---@return any sample what `read` returned
---@return number[] values
---@return integer position of the bad value
function SamplerTest:draw(n, read)
  local values = self:seeded(self.sampler, n)
  if type(values) ~= "table" then
    errors.raise("%s: sampler(%d) must return an array of %d numbers, got %s", self.call, n, n, errors.describe(values))
  elseif rawlen(values) ~= n then
    errors.raise("%s: sampler(%d) returned %d values; it must return exactly %d", self.call, n, rawlen(values), n)
  end
  self.drawn = self.drawn + n
  local sample, position = read(values)
  if not sample and type(rawget(values, position)) ~= "number" and type(rawget(values, position)) ~= "boolean" then
    errors.raise("%s: sampler(%d) must return numbers, but value %d is %s", self.call, n, position,
      errors.describe(rawget(values, position)))
  end
  return sample, values, position
end

---@param fields table
---@return ergodic.Report
function SamplerTest:report(fields)
  fields.title, fields.replicates = self.title, self.drawn
  fields.seed, fields.level = self.opts.seed, self.opts.level
  return report.new(fields)
end

---The finding for a value that a correct sampler never returns.
---@param values number[]
---@param position integer
---@param reason? string why, as the end of a sentence; NaN needs none
---@return table
function sampler.impossible(values, position, reason)
  local value = rawget(values, position)
  local headline = ("draw %d of the sampler's %d is %s"):format(position, rawlen(values), errors.describe(value))
  return { p_value = 0, headline = value == value and headline .. ", " .. reason or headline }
end

---Runs the published sequential rule, and reports the last look's finding.
---@param statistic string
---@param look fun(n: integer): table returns the report's `p_value`, `headline` if it fails, and any other fields
---@param if_passed string the headline of a pass
---@return ergodic.Report
function SamplerTest:decide(statistic, look, if_passed)
  local finding
  local outcome = sequential.run(self.opts, function(n)
    finding = look(n)
    return { finding.p_value }
  end)
  finding.statistic = finding.statistic or statistic
  finding.verdict = outcome.failed and "fail" or "pass"
  finding.headline = outcome.failed and finding.headline or if_passed
  return self:report(finding)
end

return sampler
