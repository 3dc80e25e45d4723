local hosts = require "spec.support.hosts"
local shell = require "spec.support.shell"

describe("a decimal-comma locale", function()
  local SCRIPT = [[
    local folder = os.getenv("FOLDER") .. "/"
    print(0.5)
    local fit = mc.sample(model, { data = y, seed = 1, draws = 100, chains = 2 })
    tostring(fit)
    local loaded = mc.load(fit:save(folder .. "draws"))
    assert(loaded:draws("mu")[7] == fit:draws("mu")[7] and loaded.acceptance == fit.acceptance)
    fit:report(folder .. "report.html")
    fit:plot("histogram", { file = folder .. "histogram.svg" })
    mc.plot(fit:predictive_check(function(_, data) return data[1] end, { seed = 1 }), { file = folder .. "check.svg" })
    io.open(folder .. "in.csv", "w"):write('x,y\n1.5,"2.25e1"\n'):close()
    io.open(folder .. "in.json", "w"):write('{"x": [1.5]}'):close()
    local columns = mc.read_csv(folder .. "in.csv")
    assert(columns.x[1] == 1.5 and columns.y[1] == 22.5 and mc.read_json(folder .. "in.json").x[1] == 1.5)
    local chain = mc.chain(model, { data = y, seed = 1 }):advance(10)
    local report = mc.check_mcmc(model, { kernel = mc.metropolis{ scale = 1 }, n = 50, thinning = 1, seed = 1 })
    io.open(folder .. "bits", "wb"):write(chain:save(), string.pack("d", report.p_value)):close()
  ]]

  it("changes no file and breaks no reader", function()
    local folders = {}
    for locale, half in pairs({ C = "0.5\n", ["de_DE.UTF-8"] = "0,5\n" }) do
      folders[#folders + 1] = shell.new_folder()
      local environment = ("FOLDER=%s LOCPATH=%s LC_ALL=%s"):format(
        shell.quote(folders[#folders]), shell.quote(hosts.build .. "/locale"), locale)
      assert.equal(half, hosts.probe(SCRIPT, nil, environment))
    end
    finally(function()
      shell.remove_folder(folders[1])
      shell.remove_folder(folders[2])
    end)
    -- Only the elapsed times may differ, and they must have a point too.
    local differences = shell.run(("diff -r -I '^#.* [0-9]*\\.[0-9]* seconds' %s %s | cut -c 1-200 | head -20"):format(
      shell.quote(folders[1]), shell.quote(folders[2])))
    assert.equal("", differences)
  end)
end)
