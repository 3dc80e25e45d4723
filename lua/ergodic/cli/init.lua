-- The ergodic command: its arguments and exit codes.

local core = require "ergodic.core"
local evaluate = require "ergodic.cli.evaluate"
local mc = require "ergodic"

local cli = {}

local USAGE = [[
Usage: ergodic                          start the prompt, or evaluate piped input
       ergodic [OPTIONS] SCRIPT [ARGS]  run a Lua script; - reads it from standard input
       ergodic summary FILES            summarise Stan CSV files, one for each chain
       ergodic report FILES [-o PAGE]   write their HTML report

Options:
  -e CODE        evaluate CODE and print its value
  -i             go on to the prompt afterwards
  -h, --help     show this text
  -v, --version  show the version

mc is the library, and help() lists what it has.
Exit codes: 0 success, 1 an error, 2 wrong usage, 130 stopped by Ctrl-C.
]]

local WRONG_USAGE = 2

---@param message string
---@return integer
local function refuse(message)
  io.stderr:write("ergodic: ", message, "\nTry 'ergodic --help'.\n")
  return WRONG_USAGE
end

---@return integer
local function show_usage()
  io.write(USAGE)
  return 0
end

---@type table<string, fun(paths: string[], page?: string)>
local commands = {}

function commands.summary(paths)
  local fit = mc.load(paths)
  print(require("ergodic.fit.text").fit(fit, true))
end

function commands.report(paths, page)
  page = page or paths[1]:match("[^/]*$"):gsub("%.csv$", ""):gsub("[_-]%d+$", "") .. ".html"
  local fit = mc.load(paths)
  fit:report(page)
  print(fit:verdict().headline .. "\nWrote " .. page)
end

---@param name string
---@param words string[]
---@return integer
local function run_command(name, words)
  local paths, page = {}, nil
  while #words > 0 do
    local word = table.remove(words, 1)
    if word == "-h" or word == "--help" then
      return show_usage()
    elseif name == "report" and (word == "-o" or word == "--output") then
      page = table.remove(words, 1)
      if not (page and page:lower():find("%.html?$")) then -- or a slip could overwrite a file of draws
        return refuse(word .. " needs a path that ends in .html")
      end
    elseif word:find("^%-") then
      return refuse(("%s has no option %s"):format(name, word))
    else
      paths[#paths + 1] = word
    end
  end
  if #paths == 0 then
    return refuse(name .. " needs at least one Stan CSV file")
  end
  return evaluate.run(evaluate.message_only, commands[name], paths, page)
end

---Runs a script as the stock interpreter does, with `arg` and `...`.
---@param arguments string[]
---@param position integer of the script's name
---@return integer
local function run_script(arguments, position)
  local path = arguments[position]
  _G.arg = table.move(arguments, 0, #arguments, -position, {})
  local chunk, why = loadfile(path ~= "-" and path or nil)
  if not chunk then
    io.stderr:write("ergodic: ", tostring(why), "\n")
    return 1
  end
  return evaluate.run(evaluate.with_traceback, chunk, table.unpack(arguments, position + 1))
end

---@param arguments string[]
---@param job { snippets: string[], script?: integer, prompt?: boolean }
---@return integer
local function run_code(arguments, job)
  _G.mc = mc
  function _G.help(topic)
    require("ergodic.help").show(topic)
  end
  local status = 0
  for _, code in ipairs(job.snippets) do
    status = status == 0 and evaluate.code(code, "command line") or status
  end
  if job.script and status == 0 then
    status = run_script(arguments, job.script)
  end
  local has_work = job.script or #job.snippets > 0
  if job.prompt or not has_work and core.terminal_columns(0) then
    return require("ergodic.cli.repl").interact()
  end
  return has_work and status or require("ergodic.cli.repl").read_pipe()
end

---@param arguments string[] the interpreter's `arg`
---@return integer exit_code
function cli.main(arguments)
  core.catch_interrupts()
  if commands[arguments[1]] then
    return run_command(arguments[1], { table.unpack(arguments, 2) })
  end
  local job, position = { snippets = {} }, 1
  while arguments[position] and not job.script do
    local word = arguments[position]
    if word == "-h" or word == "--help" then
      return show_usage()
    elseif word == "-v" or word == "--version" then
      print("ergodic " .. mc.version)
      return 0
    elseif word == "-i" then
      job.prompt = true
    elseif word == "-e" and arguments[position + 1] then
      position = position + 1
      table.insert(job.snippets, arguments[position])
    elseif word:find("^%-.") then
      return refuse(word == "-e" and "-e needs some code" or "unknown option " .. word)
    else
      job.script = position
    end
    position = position + 1
  end
  return run_code(arguments, job)
end

return cli
