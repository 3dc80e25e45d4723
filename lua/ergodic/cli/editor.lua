-- Reads lines at the prompt: through readline on a terminal, and plainly otherwise.

local complete = require "ergodic.cli.complete"
local core = require "ergodic.core"

local editor = {}

---@class ergodic.Editor
---@field read fun(prompt: string): string?, boolean? the text, or nil at the end; then whether Ctrl-C cancelled it

---@param prompt string
local function read_plainly(prompt)
  io.stdout:write(prompt):flush()
  local line, failure = io.stdin:read("l")
  if failure and failure:find("^Interrupted") then
    print()
    return nil, true
  end
  return line
end

---The binding's `handler_remove` closes the terminal before readline has put its settings back, so that must come
---first. Otherwise the handler stays, and the next one is installed over it.
---@param readline table
local function cancel_line(readline)
  readline.sigcleanup()
  if core.release_terminal(package.searchpath("C-readline", package.cpath) or "") then
    readline.handler_remove()
  end
  print()
end

---Uses readline's callback interface, the only one from which Ctrl-C can cancel a line.
---@param readline table
---@return fun(prompt: string): string?, boolean?
local function reader_on(readline)
  local done, text
  local function accept(line)
    readline.handler_remove()
    done, text = true, line
  end
  return function(prompt)
    done = false
    readline.handler_install(prompt, accept)
    while not done do
      if not core.wait_for_key() then
        cancel_line(readline)
        return nil, true
      end
      readline.read_char()
    end
    return text
  end
end

---Appends at once, so that a session that is killed keeps its history. A file that cannot be written is no error.
---@param path string
---@param line string
local function remember(path, line)
  local file <close> = io.open(path, "a")
  if file then
    file:write(line, "\n")
  end
end

---@param readline table
---@return ergodic.Editor
local function with_readline(readline)
  local history = os.getenv("ERGODIC_HISTORY") or (os.getenv("HOME") or ".") .. "/.ergodic_history"
  readline.set_readline_name("ergodic")
  readline.set_options{ histfile = history }
  readline.set_complete_function(function(line, from, cursor)
    readline.set_completion_append_character("")
    return complete.matches(line:sub(from, cursor - 1), _G)
  end)
  local read, previous = reader_on(readline), nil
  return {
    read = function(prompt)
      local text, cancelled = read(prompt)
      if text and text:find("%S") and text ~= previous then
        readline.add_history(text)
        remember(history, text)
        previous = text
      end
      return text, cancelled
    end,
  }
end

---@return ergodic.Editor
function editor.open()
  if not core.terminal_columns(0) then
    return { read = read_plainly }
  end
  local found, readline = pcall(require, "readline")
  if found then
    return with_readline(readline)
  end
  print("For line editing, history and completion, install the Debian package lua-readline or the rock readline.")
  return { read = read_plainly }
end

return editor
