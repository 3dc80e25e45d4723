-- The public calls and their comments, gathered from the library's own sources.

local comments = require "ergodic.help.comments"
local errors = require "ergodic.base.errors"
local public = require "ergodic.public"

local manual = {}

---The classes whose methods are public, and what the manual calls an object of each. Every class in meta/ is public.
local OBJECTS = { Fit = "fit", Chain = "chain", Reweighted = "reweighted" }

---@class ergodic.Entry
---@field name string such as "mc.sample" or "fit:summary"
---@field comment ergodic.Comment
---@field chapter string

---@param module string its name within the library
---@param written string
---@return string?
local function public_name(module, written)
  local owner, mark, member = written:match("^(.*)([.:])([%a][%w_]*)$")
  if not owner then
    return nil
  elseif module:find("^meta%.") then
    return mark == ":" and owner:lower() .. ":" .. member or written:find("^mc%.") and written or nil
  elseif mark == ":" then
    return OBJECTS[owner] and OBJECTS[owner] .. ":" .. member
  end
  return public.module_of[member] == "ergodic." .. module and "mc." .. member or nil
end

---@return ergodic.Entry[]
local function read_entries()
  local found, folder = {}, errors.library:match("^@(.*)") or ""
  for _, chapter in ipairs(public.chapters) do
    for _, row in ipairs(chapter) do
      for _, comment in ipairs(comments.read(folder .. row.module:gsub("%.", "/") .. ".lua")) do
        local name = not comments.is_internal(comment) and public_name(row.module, comment.name)
        found[#found + 1] = name and { name = name, comment = comment, chapter = chapter.title } or nil
      end
    end
  end
  return found
end

local entries

---Every public call, in the manual's order.
---@return ergodic.Entry[]
function manual.entries()
  entries = entries or read_entries()
  return entries
end

---@param name string
---@param comment ergodic.Comment
---@return string
function manual.signature(name, comment)
  return comment.parameters and ("%s(%s)"):format(name, comments.parameters(comment)) or name
end

return manual
