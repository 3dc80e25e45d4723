-- Runs the Lua blocks of a page of the manual in order, as one script.

local shell = require "spec.support.shell"

local manual = {}

-- Enough of busted for the pages that show specs.
local PRELUDE = [[
assert = require "luassert"
function describe(_, body) body() end
it = describe
]]

local END_OF_BLOCK = ';\nio.write("\\f");\n'

---@return string[] paths
function manual.pages()
  local pages = {}
  for page in shell.run("ls README.md docs/*.md"):gmatch("[^\n]+") do
    pages[#pages + 1] = page
  end
  return pages
end

---Raises if a block does.
---@param text string of a page
---@return string[] outputs one for each block
function manual.run(text)
  local script = PRELUDE
  for block in text:gmatch("\n```lua\n(.-)\n```") do
    script = script .. block .. "\n" .. END_OF_BLOCK
  end
  local folder = shell.new_folder()
  shell.write(folder .. "/page.lua", script)
  local output, code = shell.run(("cd %s && ln -s %s/examples %s/spec . && %s page.lua")
    :format(shell.quote(folder), shell.quote(shell.root), shell.quote(shell.root), shell.ergodic))
  shell.remove_folder(folder)
  assert(code == 0, output)
  local outputs = {}
  for printed in output:gmatch("(.-)\f") do
    outputs[#outputs + 1] = printed
  end
  return outputs
end

return manual
