-- help(topic): the manual at the prompt.

local comments = require "ergodic.help.comments"
local errors = require "ergodic.base.errors"
local format = require "ergodic.base.format"
local manual = require "ergodic.help.manual"
local mc = require "ergodic"
local screen = require "ergodic.base.screen"
local spelling = require "ergodic.base.spelling"

local help = {}

---A comment's Markdown, filled to the screen's width.
---@param signature string
---@param comment ergodic.Comment
---@return string
local function page(signature, comment)
  local blocks, in_code = { signature, "" }, false
  local paragraph = {}
  local function end_paragraph()
    local words = table.concat(paragraph, " ")
    local indent = words:find("^%- ") and "    " or "  "
    blocks[#blocks + 1] = paragraph[1] and format.wrap(words, "  ", indent, screen.columns())
    paragraph = {}
  end
  for _, line in ipairs(comment.text) do
    if line:find("^%s*```") or not line:find("%S") and not in_code then
      end_paragraph()
      in_code = line:find("```") ~= nil and not in_code
      blocks[#blocks + 1] = blocks[#blocks] ~= "" and "" or nil
    elseif in_code or line:find("^%s*|") then
      end_paragraph()
      blocks[#blocks + 1] = "    " .. line
    else
      if line:find("^%s*%- ") then
        end_paragraph()
      end
      paragraph[#paragraph + 1] = line:match("^%s*(.*)")
    end
  end
  end_paragraph()
  return table.concat(blocks, "\n"):match("^.*%S")
end

---The names of some entries, by chapter.
---@param entries ergodic.Entry[]
---@return string
local function contents(entries)
  local lines, names = {}, {}
  for index, entry in ipairs(entries) do
    names[#names + 1] = entry.name
    if entry.chapter ~= (entries[index + 1] or {}).chapter then
      lines[#lines + 1] = entry.chapter .. "\n" .. format.wrap(table.concat(names, " "), "  ", "  ", screen.columns())
      names = {}
    end
  end
  return table.concat(lines, "\n")
end

---@param accepts fun(entry: ergodic.Entry): any
---@return ergodic.Entry[]
local function entries_where(accepts)
  local found = {}
  for _, entry in ipairs(manual.entries()) do
    found[#found + 1] = accepts(entry) and entry or nil
  end
  return found
end

---@param name string
---@return string?
local function about_name(name)
  local spellings = { [name] = true, ["mc." .. name] = true, [name:gsub("%.", ":")] = true }
  local entry = entries_where(function(entry) return spellings[entry.name] end)[1]
    or entries_where(function(entry) return entry.name:match(":(.*)") == name end)[1]
  if entry then
    return page(manual.signature(entry.name, entry.comment), entry.comment)
  end
  local family = name:match("^(.*)%.[%w_]+$") -- a family's functions share its entry
  return family and family ~= "mc" and about_name(family) or nil
end

---@param container any
---@param value any
---@return any key
local function key_of(container, value)
  for key, member in next, type(container) == "table" and container or {} do
    if rawequal(member, value) then
      return key
    end
  end
  return nil
end

---The name under which the library offers a value: in `mc`, in a family, or as a method of a C class.
---@param value any
---@return string?
local function name_of(value)
  for name, member in next, mc do
    local field = key_of(member, value)
    if field or rawequal(member, value) then
      return "mc." .. name .. (field and "." .. field or "")
    end
  end
  for class, metatable in next, debug.getregistry() do
    local object = type(class) == "string" and type(metatable) == "table" and class:match("^ergodic%.(.*)")
    local method = object and key_of(metatable.__index, value)
    if method then
      return object .. ":" .. method
    end
  end
  return nil
end

---The comment above a Lua function: one of the library's methods, or the user's own.
---@param f function
---@return string?
local function about_source(f)
  local where = debug.getinfo(f, "S")
  for _, comment in ipairs(where.source:find("^@") and comments.read(where.source:sub(2)) or {}) do
    if comment.line == where.linedefined then
      return page(manual.signature(comment.name:gsub("^.*:", string.lower), comment), comment)
    end
  end
  return nil
end

---The methods of the largest documented class that an object has all of.
---@param object any
---@return string?
local function about_object(object)
  local methods, lacking, largest = {}, {}, {}
  for _, entry in ipairs(manual.entries()) do
    local class, method = entry.name:match("^(.*):(.*)$")
    if class then
      methods[class] = methods[class] or {}
      table.insert(methods[class], entry)
      lacking[class] = lacking[class] or type(select(2, pcall(function() return object[method] end))) ~= "function"
    end
  end
  for class, entries in pairs(methods) do
    largest = not lacking[class] and #entries > #largest and entries or largest
  end
  return largest[1] and contents(largest)
end

---@param word string
---@return string
local function search(word)
  local found = entries_where(function(entry)
    return (entry.name .. " " .. table.concat(entry.comment.text, " ")):lower():find(word:lower(), 1, true)
  end)
  if found[1] then
    return ("These mention %s:\n%s"):format(errors.describe(word), contents(found))
  end
  local names = {}
  for index, entry in ipairs(manual.entries()) do
    names[index] = entry.name
  end
  local guess = spelling.closest(word, names) or spelling.closest("mc." .. word, names)
  return ("Nothing mentions %s.%s"):format(errors.describe(word), guess and " Did you mean " .. guess .. "?" or "")
end

---What the manual says about a function, a family, an object, a name or a word; nil if nothing.
---@param topic any
---@return string?
function help.about(topic)
  if topic == nil or topic == mc or topic == rawget(_G, "help") then
    return contents(manual.entries()) .. '\n\nhelp(mc.sample) or help("fit:plot") explains one; help("word") searches.'
  elseif type(topic) == "string" then
    return about_name(topic) or search(topic)
  end
  local name = name_of(topic)
  return name and about_name(name) or type(topic) == "function" and about_source(topic) or about_object(topic)
end

---@param topic any
function help.show(topic)
  print(help.about(topic) or ("There is no help for %s; help() lists what there is."):format(errors.describe(topic)))
end

return help
