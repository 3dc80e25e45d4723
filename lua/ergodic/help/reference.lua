-- What `make docs` writes: the manual as one Markdown page, and the annotations for editors.

local manual = require "ergodic.help.manual"
local public = require "ergodic.public"

local reference = {}

local OPENING = [[
# Reference

`mc` is `require "ergodic"`. At the prompt, `help(mc.sample)` shows the same text. `make docs` writes this page from
the comments in the sources. The examples are fragments: `model`, `y` and `fit` stand for your own.
]]

---@return string
function reference.markdown()
  local lines, chapter = { OPENING }, nil
  for _, entry in ipairs(manual.entries()) do
    if entry.chapter ~= chapter then
      chapter = entry.chapter
      lines[#lines + 1] = ("## %s\n"):format(chapter)
    end
    -- Fragments get a plain fence, since the blocks marked as Lua in the docs all run.
    local text = table.concat(entry.comment.text, "\n"):gsub("```lua", "```")
    lines[#lines + 1] = ("### `%s`\n\n%s\n"):format(manual.signature(entry.name, entry.comment), text)
  end
  return table.concat(lines, "\n")
end

local ANNOTATIONS = [[
---@meta
-- The names that load on first use, so that editors can complete and explain them. `make docs` writes this file.

---@class ergodic
local mc = {}
]]

---@return string
function reference.annotations()
  local lines = { ANNOTATIONS }
  for _, name in ipairs(public.names) do
    lines[#lines + 1] = ('mc.%s = require("%s").%s'):format(name, public.module_of[name], name)
  end
  return table.concat(lines, "\n") .. "\n"
end

return reference
