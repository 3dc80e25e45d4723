-- Renews each text block of the manual that directly follows a Lua block, with what that block prints.
-- `make docs` runs it.

local manual = require "spec.support.manual"
local shell = require "spec.support.shell"

local QUOTED = "\n```\n\n```text\n"

for _, page in ipairs(manual.pages()) do
  local text = shell.read(page)
  if text:find(QUOTED, 1, true) then
    local outputs = manual.run(text)
    shell.write(page, (text:gsub("()" .. QUOTED .. ".-```", function(position)
      local _, block = text:sub(1, position):gsub("\n```lua\n", "")
      return QUOTED .. outputs[block] .. "```"
    end)))
  end
end
