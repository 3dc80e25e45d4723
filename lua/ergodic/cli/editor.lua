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

---Uses readline's callback interface, the only one from which Ctrl-C can cancel a line.
---
---The binding's `handler_remove` uses freed memory unless a line has just been accepted. So a cancelled line leaves
---the handler installed, and the next read installs over it, which clears the line. That costs a descriptor, and so
---is skipped when nothing was typed.
---@param readline table
---@return fun(prompt: string): string?, boolean?
local function reader_on(readline)
  local done, text, untouched_prompt
  local function accept(line)
    readline.handler_remove()
    done, text = true, line
  end
  return function(prompt)
    if prompt == untouched_prompt then
      io.stdout:write(prompt):flush()
    else
      readline.handler_install(prompt, accept)
    end
    done, untouched_prompt = false, prompt
    while not done do
      if not core.wait_for_key() then
        readline.sigcleanup()
        print()
        return nil, true
      end
      untouched_prompt = nil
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
