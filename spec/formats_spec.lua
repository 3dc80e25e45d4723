-- Files of format version 1, which every later version must go on reading.

local fixture = require "spec.data.format1.model"
local mc = require "ergodic"
local shell = require "spec.support.shell"

local FOLDER = "spec/data/format1/"

describe("format version 1", function()
  it("restores a chain that was saved in warm-up", function()
    local chain = mc.restore(fixture.model, shell.read(FOLDER .. "chain.saved"))
    local file <close> = assert(io.open(FOLDER .. "state.txt"))
    local a, b, c, d = file:read("n", "n", "n", "n")
    assert.same({ a = a, b = b, c = c, d = d }, chain:state())
    assert.same({ 120, true }, { chain.steps, chain.warming_up })
    local total = 0
    for _ = 1, 2000 do
      total = total + chain:advance(2):state().a
    end
    assert.near(1, total / 2000, 0.15) -- five standard errors, at 1,100 effective draws
  end)

  it("resumes a run from its checkpoint, and keeps its draws", function()
    local folder = shell.new_folder()
    finally(function() shell.remove_folder(folder) end)
    shell.run(("cp %srun_1.* %s"):format(FOLDER, folder))
    local before, steps = mc.load(FOLDER .. "run_1.csv"), nil
    local fit = mc.sample(fixture.model, {
      output = folder .. "/run", resume = true, chains = 1, draws = 2010,
      progress = function(_, total) steps = total end,
    })
    assert.same({ 10, 4000 }, { before:size(), steps })
    assert.same(before:draws("b"), table.move(fit:draws("b"), 1, 10, 1, {}))
    assert.same(fit:draws("b"), mc.load(fit.paths):draws("b"))
    assert.near(1, fit:summary().a.mean, 0.15) -- as above
  end)
end)
