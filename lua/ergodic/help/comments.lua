-- Reads the LuaCATS comments above the functions of a source file.

local needs = require "ergodic.base.needs"

local comments = {}

---@class ergodic.Comment
---@field name string as written in the definition
---@field parameters? string as written between the brackets; nil for a table
---@field line integer of the definition
---@field text string[] the lines of Markdown
---@field tags { tag: string, rest: string }[]

---One spelling of Markdown: code in fences, and dashes for bullets.
---@param lines string[]
---@return string[]
local function tidy(lines)
  local tidied, fenced, indented = {}, false, false
  for index, line in ipairs(lines) do
    local is_code = not fenced and line:find("^    ") ~= nil and (indented or not (lines[index - 1] or ""):find("%S"))
    if is_code ~= indented then
      tidied[#tidied + 1], indented = is_code and "```lua" or "```", is_code
    end
    fenced = fenced ~= (line:find("^%s*```") ~= nil)
    tidied[#tidied + 1] = is_code and line:sub(5) or fenced and line or line:gsub("^(%s*)%* ", "%1- ")
  end
  tidied[#tidied + 1] = indented and "```" or nil
  return tidied
end

---@param path string
---@return ergodic.Comment[]
function comments.read(path)
  local found, text, tags, number = {}, {}, {}, 0
  local file <close> = needs.library("help", "io").open(path)
  for line in (file and file:read("a") or ""):gmatch("([^\n]*)\n?") do
    number = number + 1
    local comment = line:match("^%s*%-%-%-(.*)")
    if comment and comment:find("^@") then
      local tag, rest = comment:match("^@(%S*)%s*(.*)")
      tags[#tags + 1] = { tag = tag, rest = rest }
    elseif comment then
      text[#text + 1] = comment
    elseif text[1] or tags[1] then
      local name, parameters = line:match("function%s+([%w_.:]+)%s*%(([^)]*)")
      name = name or line:match("^(mc%.[%w_]+) =")
      found[#found + 1] = name
        and { name = name, parameters = parameters, line = number, text = tidy(text), tags = tags }
      text, tags = {}, {}
    end
  end
  return found
end

---@param comment ergodic.Comment
---@return boolean
function comments.is_internal(comment)
  for _, item in ipairs(comment.tags) do
    if item.tag == "nodoc" or item.tag == "private" or item.tag == "package" then
      return true
    end
  end
  return false
end

---The parameters as a manual writes them, with the optional ones in brackets.
---@param comment ergodic.Comment
---@return string
function comments.parameters(comment)
  local optional, written = {}, ""
  for _, item in ipairs(comment.tags) do
    optional[item.tag == "param" and item.rest:match("^([%w_]+)%?") or ""] = true
  end
  for name in (comment.parameters or ""):gmatch("[^,%s]+") do
    local comma = written == "" and "" or ", "
    written = written .. (optional[name] and (written == "" and "[%s%s]" or " [%s%s]") or "%s%s"):format(comma, name)
  end
  return written
end

return comments
