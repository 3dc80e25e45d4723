-- Checks a table of options against a table of rules, and fills in the defaults.

local errors = require "ergodic.base.errors"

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

options.seed = options.whole(math.mininteger, math.maxinteger)
options.seed.wants = "a whole number"

---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local above = {}
  for j = 0, #b do
    above[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local replace = above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
      row[j] = math.min(replace, above[j] + 1, row[j - 1] + 1)
    end
    above = row
  end
  return above[#b]
end

---The name that `word` is most likely a slip for, if any.
---@param word any
---@param names string[]
---@return string?
function options.closest(word, names)
  if type(word) ~= "string" or #word > 100 then
    return nil
  end
  local best, least = nil, math.min(3, #word // 2 + 1)
  for _, name in ipairs(names) do
    local distance = edit_distance(word:lower(), name:lower())
    if distance < least then
      best, least = name, distance
    end
  end
  return best
end

---@param call string
---@param key any
---@param rules table<string, ergodic.Rule>
local function refuse_unknown(call, key, rules)
  local names = {}
  for name in pairs(rules) do
    names[#names + 1] = name
  end
  table.sort(names)
  local guess = options.closest(key, names)
  local hint = guess and ('did you mean "%s"?'):format(guess) or "the options are " .. table.concat(names, ", ")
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
