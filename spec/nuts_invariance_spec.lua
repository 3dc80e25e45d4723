local shell = require "spec.support.shell"
local verdicts = require "spec.support.nuts_models"

describe("NUTS with frozen tuning", function()
  for _, name in ipairs({ "low_rank", "dense", "walled", "diagonal #slow", "constrained #slow", "narrowing #slow" }) do
    it("is invariant and reversible: " .. name, function()
      assert.same({ "pass", "pass" }, { verdicts(name:match("%S+")) })
    end)
  end
end)

describe("the same tests on a copy of the kernel with a bug #slow", function()
  local MUTANTS = {
    { bug = "ignores the weights of its steps", case = "dense", file = "kernel/nuts.c",
      right = "exp(nuts->first_energy - end->energy)", wrong = "1" },
    { bug = "always takes the new half", case = "narrowing", file = "kernel/nuts.c",
      right = "erg_stream_uniform(stream) * old.weight <", wrong = "0 <" },
    { bug = "draws its momentum too wide", case = "constrained", file = "kernel/nuts.c",
      right = "= erg_stream_normal(stream)", wrong = "= 1.2 * erg_stream_normal(stream)" },
    { bug = "keeps a split step that cannot be retraced", case = "narrowing", file = "kernel/integrator.c",
      right = "coarser >= 1", wrong = "coarser >= parts" },
  }

  local folder
  setup(function()
    folder = shell.new_folder()
    local build = shell.quote(os.getenv("ERGODIC_BUILD") or "build")
    local _, status = shell.run(("cp -a Makefile mk csrc %s && cp -a %s %s/build"):format(folder, build, folder))
    assert.equal(0, status)
  end)
  teardown(function() shell.remove_folder(folder) end)

  for _, mutant in ipairs(MUTANTS) do
    it("fail one that " .. mutant.bug, function()
      local path = folder .. "/csrc/" .. mutant.file
      local source = shell.read(path)
      local first, last = source:find(mutant.right, 1, true)
      assert.is_number(first)
      shell.write(path, source:sub(1, first - 1) .. mutant.wrong .. source:sub(last + 1))
      finally(function() shell.write(path, source) end)

      local log, status = shell.run(("make -s -C %s BUILD=build CFLAGS=-DERG_PORTABLE"):format(folder))
      assert.equal(0, status, log)
      local output = shell.run(([[LUA_PATH='lua/?.lua;lua/?/init.lua;./?.lua' LUA_CPATH='%s/build/?.so' \
        lua5.4 -e 'print(require("spec.support.nuts_models")("%s"))']]):format(folder, mutant.case))
      assert.equal("fail\tfail\n", output)
    end)
  end
end)
