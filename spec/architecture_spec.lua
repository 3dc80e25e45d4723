-- Includes and requires point down the tables of docs/architecture.md.

local shell = require "spec.support.shell"

---The row of each name in the first column of the table under this heading.
local function rows_of(heading)
  local page = shell.read("docs/architecture.md")
  local start = assert(page:find("| In `" .. heading .. "` |", 1, true))
  local rows, row = {}, 0
  for cell in page:match("\n|%-.-\n(.-\n)\n", start):gmatch("| (.-) |.-\n") do
    row = row + 1
    for name in cell:gmatch("`(.-)`") do
      rows[name] = row
    end
  end
  return rows
end

---What the pattern finds in each file under a folder, by the file's path from there.
local function uses_in(folder, glob, pattern)
  local uses = {}
  for path in shell.run(("cd %s && find * -name '%s'"):format(folder, glob)):gmatch("[^\n]+") do
    uses[path] = {}
    for used in shell.read(folder .. "/" .. path):gmatch(pattern) do
      table.insert(uses[path], used)
    end
  end
  return uses
end

local function assert_allowed(uses, is_allowed)
  local faults, count = {}, 0
  for user, used_names in pairs(uses) do
    for _, used in ipairs(used_names) do
      count = count + 1
      faults[#faults + 1] = not is_allowed(user, used) and user .. " uses " .. used or nil
    end
  end
  assert.is_true(count > 100)
  assert.same({}, faults)
end

local function points_down(rows)
  local function row_of(path) return rows[path:match("^%w+")] or error(path .. " is in no row") end
  return function(user, used) return row_of(user) <= row_of(used) end
end

describe("the C core", function()
  local includes = uses_in("csrc", "*.[ch]", '#include "(.-)"')

  it("includes only what is below", function()
    assert_allowed(includes, points_down(rows_of("csrc")))
  end)

  it("keeps the folders of bind apart", function()
    assert_allowed(includes, function(user, used)
      local from, to = user:match("^bind/(%w+)/"), used:match("^bind/(%w+)/")
      return not to or from == to or from == "dist" and to == "record"
    end)
  end)

  it("knows Lua only in its bindings", function()
    assert_allowed(uses_in("csrc", "*.[ch]", "#include <(.-)>"), function(user, used)
      return not (used:find("^lua") or used == "lauxlib.h") or user:find("^bind/") or user:find("^include/")
    end)
  end)
end)

describe("the Lua modules", function()
  local requires = {}
  for path, used in pairs(uses_in("lua/ergodic", "*.lua", '[^`]require[ (]"(ergodic[%w_.]*)"')) do
    local module = path:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
    requires[module] = {}
    for _, name in ipairs(module:find("^meta") and {} or used) do
      if name ~= "ergodic.core" then
        table.insert(requires[module], name:match("%.(.*)") or "init")
      end
    end
  end

  it("require only what is below", function()
    assert_allowed(requires, points_down(rows_of("lua/ergodic")))
  end)

  it("form no cycle", function()
    local state = {}
    local function visit(module)
      assert(state[module] ~= "open", module .. " requires itself, through others")
      if not state[module] then
        state[module] = "open"
        for _, used in ipairs(requires[module]) do
          visit(used)
        end
        state[module] = "closed"
      end
    end
    for module in pairs(requires) do
      visit(module)
    end
  end)
end)
