-- The public calls and their comments, gathered from the library's own sources.

local comments = require "ergodic.help.comments"
local errors = require "ergodic.base.errors"
local mc = require "ergodic"
local needs = require "ergodic.base.needs"

local manual = {}

---Each chapter takes the modules whose names start with one of its words, in that order.
manual.chapters = {
  { title = "Sampling", "sample", "params", "kernels", "chain", "mode" },
  { title = "Fits", "fit", "diagnostics", "plot" },
  { title = "Tests", "expect.mcmc", "expect" },
  { title = "Files", "files", "load" },
  { title = "Plain Monte Carlo", "montecarlo" },
  { title = "Random numbers and mathematics", "meta" },
  { title = "Other calls", "" },
}

---The classes whose methods are public, and what the manual calls an object of each. Every class in meta/ is public.
local OBJECTS = { Fit = "fit", Chain = "chain", Reweighted = "reweighted" }

---@class ergodic.Entry
---@field name string such as "mc.sample" or "fit:summary"
---@field comment ergodic.Comment
---@field chapter string
---@field order string

---@return string[] paths
---@return string root
local function source_files()
  local root = errors.library:match("^@(.*)") or ""
  local quoted = "'" .. (root:find("^/") and root or "./" .. root):gsub("'", [['\'']]) .. "'"
  local listing <close> = assert(needs.library("help", "io").popen(("cd %s && find . -name '*.lua'"):format(quoted)))
  local paths = {}
  for path in listing:lines() do
    paths[#paths + 1] = path:sub(3)
  end
  return paths, root
end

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
  local public, provider = mc[member], package.loaded["ergodic." .. module:gsub("%.init$", "")]
  return public and type(provider) == "table" and provider[member] == public and "mc." .. member or nil
end

---@param module string
---@return string chapter
---@return string order
local function place_of(module)
  for number, chapter in ipairs(manual.chapters) do
    for position, start in ipairs(chapter) do
      if module:sub(1, #start) == start then
        return chapter.title, ("%d %d %s"):format(number, position, module)
      end
    end
  end
  error("the last chapter takes every module")
end

local entries

---Every public call, in the manual's order.
---@return ergodic.Entry[]
function manual.entries()
  if entries then
    return entries
  end
  local found = {}
  local paths, root = source_files()
  for _, path in ipairs(paths) do
    local module = path:gsub("%.lua$", ""):gsub("/", ".")
    local chapter, order = place_of(module)
    for _, comment in ipairs(comments.read(root .. path)) do
      local name = not comments.is_internal(comment) and public_name(module, comment.name)
      found[#found + 1] = name
        and { name = name, comment = comment, chapter = chapter, order = ("%s %6d"):format(order, comment.line) } or nil
    end
  end
  table.sort(found, function(a, b) return a.order < b.order end)
  entries = found
  return entries
end

---@param name string
---@param comment ergodic.Comment
---@return string
function manual.signature(name, comment)
  return comment.parameters and ("%s(%s)"):format(name, comments.parameters(comment)) or name
end

return manual
