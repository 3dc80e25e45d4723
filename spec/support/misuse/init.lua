-- Spoils one part of a good call, makes the call, and judges how it ends.

local refusal = require "spec.support.refusal"
local values = require "spec.support.misuse.values"

local misuse = {}

local MOST_SECONDS = os.getenv("ERGODIC_SANITIZER") and 60 or 20
local MOST_DEPTH, LATE_CALL = 3, 7
local HANG = "the call did not end"
local MODEL_FIELDS = { "params", "logprior", "loglik", "derived", "genprior", "gendata", "stepMCMC", "test", "names" }

local function attempt(call, meddle)
  local deadline = os.clock() + MOST_SECONDS
  local thread = coroutine.create(refusal.call_as_user)
  debug.sethook(thread, function()
    if os.clock() > deadline then
      error(HANG, 0)
    elseif meddle then
      meddle()
    end
  end, "", meddle and 50 or 10000)
  return coroutine.resume(thread, table.unpack(call, 1, call.n))
end

local function is_plain(value)
  return type(value) == "table" and getmetatable(value) == nil
end

local function extended(path, key)
  local longer = table.move(path, 1, #path, 1, {})
  longer[#longer + 1] = key
  return longer
end

---The options that the table at `position` may hold, from the refusal of one that it may not.
local function option_names(entry, folder, position)
  local call = table.pack(entry.make(folder))
  call[position].no_such_option_as_this = 1
  local names = {}
  for name in (tostring(select(2, attempt(call))):match("the options are ([%w_, ]+)") or ""):gmatch("[%w_]+") do
    names[#names + 1] = name
  end
  return call[position].genprior and MODEL_FIELDS or names
end

local function list_places(value, path, extra_keys, places)
  places[#places + 1] = { path = path }
  if type(value) == "function" then
    places[#places + 1] = { path = path, from_call = 1 }
    places[#places + 1] = { path = path, from_call = LATE_CALL }
    places[#places + 1] = { path = path, from_call = LATE_CALL, inside = true }
  elseif is_plain(value) and #path < MOST_DEPTH then
    local keys = {}
    for key in next, value do
      keys[#keys + 1] = key
    end
    for _, key in ipairs(extra_keys) do
      keys[#keys + 1] = value[key] == nil and key or nil
    end
    table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
    for _, key in ipairs(keys) do
      list_places(value[key], extended(path, key), {}, places)
    end
  end
end

---Every place in a call that can be spoilt: an argument, an entry or option, or a closure's result.
function misuse.places(entry, folder)
  local call, places = table.pack(entry.make(folder)), {}
  for position = 2, call.n do
    local extra_keys = is_plain(call[position]) and option_names(entry, folder, position) or {}
    list_places(call[position], { position }, extra_keys, places)
  end
  return places
end

local function first_key(subject)
  local first
  for key in next, subject do
    first = (first == nil or tostring(key) < tostring(first)) and key or first
  end
  return first or 1
end

local function with_spoilt_result(closure, place, bad)
  local count = 0
  return function(...)
    count = count + 1
    local result, second = closure(...)
    if count < place.from_call then
      return result, second
    elseif place.inside and is_plain(result) then
      local key = first_key(result)
      result[key] = bad.make(result[key])
      return result, second
    elseif place.inside then
      return result, bad.make(second)
    end
    return bad.make(result), second
  end
end

---A closure may itself fail on a bad value, in any of Lua's words.
local function judge(ok, message)
  local first_line = tostring(message):match("[^\n]*")
  local in_closure = refusal.is_in_spec(first_line) and not first_line:find(":%d+: mc%.")
  if not ok and (first_line:find(HANG) or not (in_closure or refusal.is_clear(message))) then
    return first_line
  end
end

function misuse.describe(entry, place, bad)
  local result = place.from_call
    and (" returning%s from call %d"):format(place.inside and " inside" or "", place.from_call)
  return ("%s, argument %d%s%s: %s"):format(entry.name, place.path[1] - 1,
    table.concat({ "", table.unpack(place.path, 2) }, "."), result or "", bad.name)
end

---Returns what was wrong with the outcome, or nil for a result or a clear refusal at the user's line.
function misuse.try(entry, folder, place, bad)
  local call = table.pack(entry.make(folder))
  local parent, key = call, place.path[#place.path]
  for i = 1, #place.path - 1 do
    parent = parent[place.path[i]]
  end
  if place.from_call then
    parent[key] = with_spoilt_result(parent[key], place, bad)
  else
    parent[key] = bad.make(parent[key])
  end
  return judge(attempt(call))
end

local function empty(value, depth)
  for key, entry in next, is_plain(value) and depth <= MOST_DEPTH and value or {} do
    empty(entry, depth + 1)
    value[key] = nil
  end
end

---Empties the call's tables in the middle of it. Any error will do, but not a crash or a hang.
function misuse.try_emptying(entry, folder, moment)
  local call, ticks = table.pack(entry.make(folder)), 0
  local ok, message = attempt(call, function()
    ticks = ticks + 1
    if ticks == moment then
      empty(call, 0)
      collectgarbage("step", 100)
    end
  end)
  return not ok and tostring(message):match(HANG) or nil
end

---Makes the call from a finaliser, when nothing else holds its arguments, and again afterwards.
function misuse.try_finalised(entry, folder)
  local call, wrong
  setmetatable({ table.pack(entry.make(folder)) }, { __gc = function(holder)
    call = holder[1]
    wrong = judge(attempt(call))
  end })
  repeat
    collectgarbage()
  until call
  return wrong or judge(attempt(call))
end

---Makes the call unspoilt, and returns what `pcall` would.
function misuse.good(entry, folder)
  return attempt(table.pack(entry.make(folder)))
end

misuse.values = values

return misuse
