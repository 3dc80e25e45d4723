-- Runs every Lua block of the manual: a page's blocks in order, as one script.

local shell = require "spec.support.shell"

-- Enough of busted for the pages that show specs.
local PRELUDE = [[
assert = require "luassert"
function describe(_, body) body() end
it = describe
]]

describe("the manual", function()
  for page in shell.run("ls README.md docs/*.md"):gmatch("[^\n]+") do
    local text, blocks = shell.read(page), {}
    for block in text:gmatch("\n```lua\n(.-)\n```") do
      blocks[#blocks + 1] = block
    end

    if #blocks > 0 then
      it("runs " .. page, function()
        local folder = shell.new_folder()
        finally(function() shell.remove_folder(folder) end)
        shell.write(folder .. "/page.lua", PRELUDE .. table.concat(blocks, ";\n"))
        local output, code = shell.run(("cd %s && ln -s %s/examples %s/spec . && %s page.lua")
          :format(shell.quote(folder), shell.quote(shell.root), shell.quote(shell.root), shell.ergodic))
        assert.equal(0, code, output)
      end)
    end

    it("has no broken link in " .. page, function()
      for target in text:gsub("\n```.-\n```", ""):gmatch("%]%(([%w./_-]+)[#)]") do
        assert(io.open((page:match("^.*/") or "") .. target)):close()
      end
    end)
  end

  it("has a current reference; `make docs` renews it", function()
    assert.is_true(require("ergodic.help.reference").markdown() == shell.read("docs/reference.md"))
  end)
end)
