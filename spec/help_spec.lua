local help = require "ergodic.help"
local made_up_fit = require "spec.support.made_up_fit"
local manual = require "ergodic.help.manual"
local mc = require "ergodic"
local shell = require "spec.support.shell"

describe("help", function()
  it("explains every public function", function()
    local missing = {}
    local function check(name, f)
      local text = type(f) == "function" and (help.about(f) or "")
      missing[#missing + 1] = text and not text:find("^mc%.[^\n]*\n\n  %S") and name or nil
    end
    for name, value in pairs(mc) do
      check(name, value)
      for field, member in pairs(type(value) == "table" and value or {}) do
        check(name .. "." .. field, member)
      end
    end
    assert.same({}, missing)
  end)

  it("has some text for every entry", function()
    for _, entry in ipairs(manual.entries()) do
      assert(entry.comment.text[1], entry.name)
    end
  end)

  it("finds a method by its function, its name or its object", function()
    local fit = made_up_fit({ "a" }, 1, 1, math.max)
    assert.matches("^fit:draws%(name %[, chain%]%)\n\n  The draws", help.about(fit.draws))
    assert.equal(help.about(fit.draws), help.about("fit:draws"))
    assert.matches("^mvnormal:logpdf%(", help.about(mc.mvnormal({ 0 }, { { 1 } }).logpdf))
    assert.matches("fit:summary", help.about(fit))
    assert.not_matches("chain_draws", help.about(fit))
  end)

  it("shows the comment above a user's function, with its lists and code intact", function()
    local folder = shell.new_folder()
    finally(function() shell.remove_folder(folder) end)
    shell.write(folder .. "/own.lua", "---Doubles\n---it.\n---* a\n---* b\n---\n---    f(1)\n---    f(2)\n"
      .. "---@param x? number\nlocal function f(x) end return f")
    local f = dofile(folder .. "/own.lua")
    assert.equal("f([x])\n\n  Doubles it.\n  - a\n  - b\n\n    f(1)\n    f(2)", help.about(f))
  end)

  it("lists, searches and guesses", function()
    assert.matches("Files\n[^\n]*mc.read_csv", help.about())
    assert.matches("mc.read_csv", help.about("semicolon"))
    assert.matches("Did you mean mc.read_csv%?", help.about("read_cvs"))
    assert.is_nil(help.about(print))
    assert.is_nil(help.about{ quantile = print })
  end)

  it("works without lpeg and cjson, as does a listing of mc", function()
    local output, code = shell.run(shell.ergodic .. " -e " .. shell.quote([[
      package.preload.lpeg, package.preload.cjson = error, error
      for name, value in pairs(mc) do assert(value, name) end
      help(mc.read_json)
      print(pcall(mc.read_csv, "spec/data/input/small.csv"))]]))
    assert.equal(0, code, output)
    assert.matches("Stan's JSON.*install the Debian package lua%-lpeg", output)
  end)

  it("has current annotations for editors; `make docs` renews them", function()
    assert.equal(require("ergodic.help.reference").annotations(), shell.read("lua/ergodic/meta/ergodic.lua"))
  end)
end)
