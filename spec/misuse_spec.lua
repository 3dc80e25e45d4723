-- Every public call, with one part of it spoilt, gives a result or a clear refusal at the user's line.
local mc = require "ergodic"
local shell = require "spec.support.shell"

describe("misuse", function()
  -- In a process and a folder of its own, because a spoilt call may print, or write to an odd path.
  local function misuse_everything(seed, count)
    local folder = shell.new_folder()
    finally(function() shell.remove_folder(folder) end)
    local output, status = shell.run(("cd %s && LUA_PATH=%s %s %s %d %d"):format(shell.quote(folder),
      shell.quote(("%s/?.lua;%s/?/init.lua;;"):format(shell.root, shell.root)), shell.ergodic,
      shell.quote(shell.root .. "/spec/support/misuse/run.lua"), seed, count))
    local wrong = {}
    for line in output:gmatch("wrong: ([^\n]*)") do
      wrong[#wrong + 1] = line
    end
    assert.same({}, wrong)
    assert.equal(0, status, output:sub(-3000))
    assert.matches("done\n$", output)
  end

  it("is tried on every public function", function()
    local tried = {}
    for _, entry in ipairs(require "spec.support.misuse.calls") do
      tried[entry.name] = true
    end
    for name, value in pairs(mc) do
      assert.is_true(type(value) ~= "function" or tried["mc." .. name], name)
      for operation in pairs(type(value) == "table" and value or {}) do
        assert.is_true(tried[("mc.%s.%s"):format(name, operation)], name)
      end
    end
  end)

  it("never crashes, hangs or shows a raw error", function() misuse_everything(1, 20) end)
  it("never does in many more cases #slow", function() misuse_everything(2, 100) end)
end)
