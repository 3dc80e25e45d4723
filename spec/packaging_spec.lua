local shell = require "spec.support.shell"

local MAIN_JOB = [[
local mc = require "ergodic"
local model = {
  genprior = function() return mc.normal.draw(0, 1) end,
  gendata = function(t) return mc.normal.draw(t, 1) end,
  logprior = function(t) return mc.normal.logpdf(t, 0, 1) end,
  loglik = function(t, y) return mc.normal.logpdf(y, t, 1) end,
}
local fit = mc.sample(model, { data = mc.read_csv("data.csv").y[1], seed = 1 })
assert(fit.compiled and math.abs(fit:summary().theta.mean - 1) < 0.1)
mc.expect_mcmc(model, { kernel = mc.metropolis { scale = 1 }, seed = 1 })
print("ran from " .. package.searchpath("ergodic", package.path))
]]

describe("an installation", function()
  local folder

  local function run(format, ...)
    local outside = ("cd %s && unset LUA_PATH LUA_CPATH MAKEFLAGS && "):format(folder)
    local output, code = shell.run(outside .. format:format(...))
    assert.equal(0, code, output)
    return output
  end

  local function assert_runs_main_job(prefix)
    local pattern = "ran from " .. folder:gsub("%p", "%%%0") .. "/" .. prefix .. "/"
    assert.matches(pattern, run("%s/%s/bin/ergodic job.lua", folder, prefix))
    assert.matches("/include/ergodic.h\n", run("find %s -name ergodic.h", prefix))
    assert.matches("mc.sample", run("%s/bin/ergodic -e 'help(mc.sample)'", prefix))
    assert.matches(pattern, run("LUA_PATH='%s/?.lua;%s/?/init.lua;;' LUA_CPATH='%s/lib/lua/5.4/?.so;;' lua5.4 job.lua",
      folder .. "/" .. prefix .. "/share/lua/5.4", folder .. "/" .. prefix .. "/share/lua/5.4", prefix))
  end

  before_each(function()
    folder = shell.new_folder()
    shell.write(folder .. "/job.lua", MAIN_JOB)
    shell.write(folder .. "/data.csv", "y\n2\n")
  end)
  after_each(function() shell.remove_folder(folder) end)

  it("by make install runs the main job", function()
    -- -o: the core is built already, perhaps with other flags.
    run("make -C %s -o all install BUILD=${ERGODIC_BUILD:-build} DESTDIR=$PWD PREFIX=/opt", shell.quote(shell.root))
    assert_runs_main_job("opt")
  end)

  describe("by LuaRocks #packaging", function()
    local LUAROCKS = "LUAROCKS_CONFIG=$PWD/../config.lua luarocks --lua-version 5.4 --tree $PWD/../tree"

    before_each(function()
      -- Debian's packages are not listed as rocks. Without optimisation the builds are quick,
      -- and with PORTABLE=1 quicker.
      shell.write(folder .. "/config.lua", [[
        rocks_provided = { lua = "5.4-1", lpeg = "1.0.2-1", ["lua-cjson"] = "2.1.0-1", readline = "3.2-0" }
        variables = { CFLAGS = "-O0" }
      ]])
      run("git clone -q %s ergodic && mkdir elsewhere", shell.quote(shell.root))
    end)

    it("from a checkout runs the main job", function()
      run("cd ergodic && %s make", LUAROCKS)
      assert_runs_main_job("tree")
    end)

    local function write_rockspec_with_url()
      local rockspec = shell.read("ergodic-scm-1.rockspec"):gsub("file://%.", "file://" .. folder .. "/ergodic")
      shell.write(folder .. "/elsewhere/ergodic-scm-1.rockspec", rockspec)
    end

    it("from a git URL runs the main job", function()
      write_rockspec_with_url()
      run("cd elsewhere && PORTABLE=1 %s build ergodic-scm-1.rockspec", LUAROCKS)
      assert_runs_main_job("tree")
    end)

    it("from a packed source rock runs the main job", function()
      write_rockspec_with_url()
      run("cd elsewhere && %s pack ergodic-scm-1.rockspec && rm -rf ../ergodic", LUAROCKS)
      run("cd elsewhere && PORTABLE=1 %s install ergodic-scm-1.src.rock", LUAROCKS)
      assert_runs_main_job("tree")
    end)
  end)

  it("says so when another version of Lua loads it #packaging", function()
    local output = shell.run([[LUA_PATH='lua/?/init.lua' lua5.1 -e 'require "ergodic"']])
    assert.matches("ergodic needs Lua 5.4, but this is Lua 5.1", output)
  end)
end)
