-- Tells the library's own refusals from raw errors that escape it.

local refusal = {}

local RAW_ERRORS = {
  "attempt to ", "bad argument", "stack overflow", "no integer representation", "invalid value", "invalid key",
  "not enough memory", "'for' ", "table index is", "invalid order function", "must return a string",
  "object length is not", "too many results", "invalid conversion", "invalid replacement", "assertion failed",
}

---Calls a function from the place "user:1".
refusal.call_as_user = load("local f = ...; return (f(select(2, ...)))", "=user")

function refusal.is_in_spec(message)
  return message:find("^[^:]*spec/[%w_/]+%.lua:%d+: ") ~= nil
end

---Whether a message points at the user's line or a spec's, and is not one of Lua's own.
function refusal.is_clear(message)
  local first_line = type(message) == "string" and message:match('[^\n"]*') or "" -- up to any quoted input
  for _, raw in ipairs(RAW_ERRORS) do
    if first_line:find(raw, 1, true) then
      return false
    end
  end
  return (first_line:find("^user:1: ") or refusal.is_in_spec(first_line)) and true or false
end

---Returns what `f(...)` does, or nil for a clear refusal. Any other error is raised.
function refusal.or_result(f, ...)
  local ok, result = pcall(refusal.call_as_user, f, ...)
  if not ok and not refusal.is_clear(result) then
    error(result, 0)
  end
  return ok and result or nil
end

return refusal
