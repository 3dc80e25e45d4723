-- Checks a table of options against a table of rules, and fills in the defaults.

local errors = require "ergodic.base.errors"
local spelling = require "ergodic.base.spelling"
local tables = require "ergodic.base.tables"

local options = {}

---@class ergodic.Rule
---@field wants string what the value must be, as the end of a sentence
---@field accepts fun(value: any): boolean
---@field convert? fun(value: any): any
---@field default? any
---@field required? boolean

---@param wants string
---@param accepts fun(value: any): boolean
---@param default? any
---@return ergodic.Rule
function options.rule(wants, accepts, default)
  return { wants = wants, accepts = accepts, default = default }
end

---A value of one Lua type.
---@param kind type
---@param default? any
---@return ergodic.Rule
function options.typed(kind, default)
  return options.rule("a " .. kind, function(value) return type(value) == kind end, default)
end

---A value of either of two Lua types.
---@param kind type
---@param other type
---@return ergodic.Rule
function options.either(kind, other)
  return options.rule(("a %s or a %s"):format(kind, other), function(value)
    return type(value) == kind or type(value) == other
  end)
end

---A number from `least` to `most`, ends included.
---@param least number
---@param most number
---@param default? number
---@return ergodic.Rule
function options.within(least, most, default)
  return options.rule(("a number from %g to %g"):format(least, most), function(value)
    return type(value) == "number" and value >= least and value <= most
  end, default)
end

---A whole number from `least` to `most`. A float such as 1e4 becomes an integer.
---@param least integer
---@param most integer
---@param default? integer
---@return ergodic.Rule
function options.whole(least, most, default)
  local rule = options.rule(("a whole number from %d to %d"):format(least, most), function(value)
    return type(value) == "number" and math.tointeger(value) ~= nil and value >= least and value <= most
  end, default)
  rule.convert = math.tointeger
  return rule
end

---A number strictly between `above` and `below`.
---@param above number
---@param below number
---@param default? number
---@return ergodic.Rule
function options.between(above, below, default)
  local wants = ("a number above %g and below %g"):format(above, below)
  if below == math.huge then
    wants = above == -math.huge and "a finite number" or ("a finite number above %g"):format(above)
  end
  return options.rule(wants, function(value)
    return type(value) == "number" and value > above and value < below
  end, default)
end

---One of a few strings.
---@param choices string[]
---@param default? string
---@return ergodic.Rule
function options.one_of(choices, default)
  return options.rule('one of "' .. table.concat(choices, '", "') .. '"', function(value)
    for _, choice in ipairs(choices) do
      if value == choice then
        return true
      end
    end
    return false
  end, default)
end

---The same rule, for an option that must be given.
---@param rule ergodic.Rule
---@return ergodic.Rule
function options.required(rule)
  return { wants = rule.wants, accepts = rule.accepts, convert = rule.convert, required = true }
end

options.anything = options.rule("any value", function() return true end)

options.finite = options.between(-math.huge, math.huge)

options.path = options.required(options.rule("a string with no zero byte", function(path)
  return type(path) == "string" and not path:find("\0", 1, true)
end))

options.seed = options.whole(math.mininteger, math.maxinteger)
options.seed.wants = "a whole number"

---@param call string
---@param key any
---@param rules table<string, ergodic.Rule>
local function refuse_unknown(call, key, rules)
  local names = tables.sorted_keys(rules)
  local hint = spelling.hint(key, names) or ("the options are " .. table.concat(names, ", "))
  errors.raise("%s: unknown option %s; %s", call, errors.describe(key), hint)
end

---Checks one argument or option, and returns it converted, or its default.
---@param call string the public function, such as "mc.sample"
---@param name string
---@param value any
---@param rule ergodic.Rule
---@return any
function options.check_value(call, name, value, rule)
  if value == nil and not rule.required then
    return rule.default
  elseif value == nil or not rule.accepts(value) then
    errors.raise("%s: %s must be %s, got %s", call, name, rule.wants, errors.describe(value))
  end
  return rule.convert and rule.convert(value) or value
end

---Checks an argument that must be given and be of one Lua type.
---@param call string
---@param name string
---@param value any
---@param kind type
function options.check_type(call, name, value, kind)
  if type(value) ~= kind then
    options.check_value(call, name, value, options.required(options.typed(kind)))
  end
end

---Raises unless a method was called on an object of its class.
---@param call string such as "fit:draws"
---@param self any
---@param class string the `__name` of its metatable
function options.check_self(call, self, class)
  if not tables.is_a(self, class) then
    errors.raise("%s: call it with a colon, as in %s(...)", call, call)
  end
end

---Returns a new table with each option checked and each default filled in.
---@param call string the public function, such as "mc.sample"
---@param given any the user's table, or nil
---@param rules table<string, ergodic.Rule>
---@return table<string, any>
function options.check(call, given, rules)
  given = options.check_value(call, "the options", given, options.typed("table", {}))
  for key in next, given do
    if not rules[key] then
      refuse_unknown(call, key, rules)
    end
  end
  local checked = {}
  for name, rule in pairs(rules) do
    checked[name] = options.check_value(call, name, given[name], rule)
  end
  return checked
end

return options
