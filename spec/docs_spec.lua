local manual = require "spec.support.manual"
local shell = require "spec.support.shell"

describe("the manual", function()
  for _, page in ipairs(manual.pages()) do
    local text = shell.read(page)
    local _, blocks = text:gsub("\n```lua\n", "")

    if blocks > 0 then
      it("runs " .. page, function() assert.equal(blocks, #manual.run(text)) end)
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
