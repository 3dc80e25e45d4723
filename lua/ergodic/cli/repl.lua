-- Gathers lines into statements and evaluates them, from a terminal or a pipe.

local core = require "ergodic.core"
local evaluate = require "ergodic.cli.evaluate"
local mc = require "ergodic"

local repl = {}

---Whether a line can only be meant to carry on the one before: `+ x`, `:method()`, an indented `- x`.
---@param line? string
local function carries_on(line)
  return line ~= nil and (line:find("^%s*[+*/^%%<>=~&|]") or line:find("^%s*[.:][^%d:]") or line:find("^%s+%-[^-]")
    or line:find("^%s*and%s") or line:find("^%s*or%s")) ~= nil
end

---@class ergodic.Prompt
---@field pending string[] the lines of an unfinished statement
---@field first_line integer
---@field counts_lines boolean whether messages number lines from the start of the input
---@field status integer the exit code of the last statement that failed
local Prompt = {}
Prompt.__index = Prompt

---@param counts_lines boolean
---@return ergodic.Prompt
local function new_prompt(counts_lines)
  return setmetatable({ pending = {}, first_line = 1, counts_lines = counts_lines, status = 0 }, Prompt)
end

---@param is_last boolean whether to report an unfinished statement instead of waiting for the rest
---@return integer exit_code
function Prompt:evaluate(is_last)
  local chunk, why, incomplete = evaluate.compile(table.concat(self.pending, "\n"), "stdin", self.first_line)
  if incomplete and not is_last then
    return 0
  end
  self.first_line = self.counts_lines and self.first_line + #self.pending or 1
  self.pending = {}
  local status = evaluate.show(chunk, why)
  self.status = status ~= 0 and status or self.status
  return status
end

---Evaluates each statement that the text completes.
---@param text string one or more lines
---@return boolean finished false if Ctrl-C stopped it
function Prompt:feed(text)
  local lines = {}
  for line in (text:gsub("\r?\n$", "") .. "\n"):gmatch("(.-)\r?\n") do
    lines[#lines + 1] = line
  end
  for index, line in ipairs(lines) do
    table.insert(self.pending, line)
    -- Compiling after every row of a long table would take quadratic time.
    local is_open = index < #lines and line:find(",%s*$") and not line:find("--", 1, true)
    if not is_open and not carries_on(lines[index + 1]) and self:evaluate(false) == evaluate.INTERRUPTED then
      return false
    end
  end
  return true
end

---Evaluates standard input as if it were typed.
---@return integer exit_code
function repl.read_pipe()
  local prompt, text = new_prompt(true), ""
  local status = evaluate.run(evaluate.message_only, function() text = assert(io.read("a")) end)
  if status == 0 and prompt:feed((text:gsub("^\u{FEFF}", ""):gsub("^#![^\n]*", ""))) then
    prompt:evaluate(true)
  end
  return math.max(status, prompt.status)
end

local function last_stop()
  local sample = package.loaded["ergodic.sample"]
  return sample and sample.last_stop()
end

local function announce_kept_draws()
  local fit = mc.interrupted()
  if fit then
    print(("mc.interrupted() returns the fit of the %d draws so far."):format(fit:size()))
  end
end

---@return integer exit_code
function repl.interact()
  local editor = require("ergodic.cli.editor").open()
  local prompt = new_prompt(false)
  if core.terminal_columns(0) then
    print(("ergodic %s. mc is the library; help() lists what it has. Ctrl-D leaves."):format(mc.version))
  end
  while true do
    local earlier_stop = last_stop()
    local text, cancelled = editor.read(#prompt.pending > 0 and ">> " or "> ")
    if cancelled then
      prompt.pending = {}
    elseif not text then
      print()
      return 0
    elseif not prompt:feed(text) and last_stop() ~= earlier_stop then
      evaluate.run(evaluate.message_only, announce_kept_draws)
    end
  end
end

return repl
