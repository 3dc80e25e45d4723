-- Runs the user's code so that Ctrl-C can stop it, and reports its values or its error.

local core = require "ergodic.core"
local errors = require "ergodic.base.errors"

local evaluate = {}

evaluate.FAILED = 1
evaluate.INTERRUPTED = 130

local own_source = core.frame(1)

---@param failure any
---@return string
local function message_of(failure)
  return type(failure) == "string" and failure or require("ergodic.cli.pretty").format(failure)
end

---An error as a command reports it: the place in the code says nothing to its user.
---@param failure any
---@return string
function evaluate.message_only(failure)
  return (message_of(failure):gsub("^[^\n]-:%d+: ", ""):gsub("^mc%.load: ", ""))
end

local MOST_CALLERS = 10

---An error, followed by the user's lines that led to it.
---@param failure any
---@return string
function evaluate.with_traceback(failure)
  local message = message_of(failure)
  local lines = { message }
  for level = 2, message:find("stack traceback:", 1, true) and 0 or 200 do
    local source, file, line = core.frame(level)
    if not source or source == own_source or #lines > MOST_CALLERS then
      break
    end
    local place = file .. ":" .. line
    if line > 0 and not errors.is_ours(source) and not message:find(place .. ":", 1, true) then
      lines[#lines + 1] = "  called from " .. place
    end
  end
  return table.concat(lines, "\n")
end

---Calls a function, and writes any error to standard error.
---@param explain fun(failure: any): string
---@param job function
---@param ... any
---@return integer exit_code
function evaluate.run(explain, job, ...)
  local interrupted, ok, message = core.interruptible_call(explain, job, ...)
  io.stdout:flush()
  if ok then
    return 0
  end
  io.stderr:write(interrupted and "\nInterrupted." or "ergodic: " .. tostring(message), "\n")
  return interrupted and evaluate.INTERRUPTED or evaluate.FAILED
end

---A declaration as an assignment, because a local would be gone by the next line.
---@param code string
---@return string?
local function as_global(code)
  local rest = code:match("^%s*local%s+(.*)$")
  if not rest then
    return nil
  end
  local names, values = rest:match("^([%w_,%s<>]*)(.*)$")
  rest = names:gsub("<%s*const%s*>", " ") .. values
  return rest:find("^[%w_,%s]+$") and not rest:find("^function%s") and rest .. " = nil" or rest
end

---Compiles code as an expression, or else as statements.
---@param code string
---@param name string
---@param line? integer the number of its first line
---@return function? chunk
---@return string? why
---@return boolean? incomplete whether more lines could complete it
function evaluate.compile(code, name, line)
  local function try(text)
    return load(("\n"):rep((line or 1) - 1) .. text, "=" .. name, "t")
  end
  local expression, why_not_expression = try("return " .. code)
  if expression then
    return expression
  end
  local statements, why = try(code)
  if statements then
    return try(as_global(code) or code) or statements
  end
  local open_expression = tostring(why_not_expression):find("<eof>$")
  return nil, open_expression and why_not_expression or why, (open_expression or tostring(why):find("<eof>$")) ~= nil
end

---Runs what `compile` returned, and prints its values.
---@param chunk? function
---@param why? string
---@return integer exit_code
function evaluate.show(chunk, why)
  return evaluate.run(evaluate.with_traceback, function()
    require("ergodic.cli.pretty").print((chunk or error(why, 0))())
  end)
end

---@param code string
---@param name string
---@return integer exit_code
function evaluate.code(code, name)
  return evaluate.show(evaluate.compile(code, name))
end

return evaluate
