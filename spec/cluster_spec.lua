local mc = require "ergodic"
local shell = require "spec.support.shell"

describe("a job array under GNU parallel", function()
  it("gives the very chains of one run, and refuses a chain twice", function()
    local folder = shell.new_folder()
    finally(function() shell.remove_folder(folder) end)
    local output, code = shell.run(("PATH=%s:$PATH PARALLEL_HOME=%s examples/cluster/parallel.sh %s")
      :format(shell.quote(shell.root .. "/bin"), shell.quote(folder), shell.quote(folder .. "/my draws")))
    assert.equal(0, code, output)
    assert.matches("4000 draws in 4 chains", output)

    local paths = {}
    for chain = 1, 4 do
      paths[chain] = ("%s/my draws/run_%d.csv"):format(folder, chain)
    end
    local nc1pi0 = dofile("examples/nc1pi0/model.lua")
    local merged, whole = mc.load(paths), mc.sample(nc1pi0.model, { data = nc1pi0.counts, seed = 1 })
    for _, name in ipairs({ "water_mass", "sigma_nc1pi0", "lp__" }) do
      assert.same(whole:draws(name), merged:draws(name))
    end
    assert.error_matches(function() mc.load({ paths[1], paths[2], paths[1] }) end, "same chain")
  end)
end)
