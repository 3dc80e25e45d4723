local complete = require "ergodic.cli.complete"
local made_up_fit = require "spec.support.made_up_fit"
local mc = require "ergodic"
local pretty = require "ergodic.cli.pretty"
local shell = require "spec.support.shell"

describe("the ergodic command", function()
  local folder
  before_each(function() folder = shell.new_folder() end)
  after_each(function() shell.remove_folder(folder) end)

  local function run(command)
    return { shell.run(("cd %s && %s"):format(folder, (command:gsub("ERGODIC", function() return shell.ergodic end)))) }
  end

  local function pipe(input)
    shell.write(folder .. "/input", input)
    return run("ERGODIC < input")
  end

  it("shows its version and usage", function()
    assert.same({ "ergodic " .. mc.version .. "\n", 0 }, run("ERGODIC --version"))
    assert.matches("ergodic summary FILES", run("ERGODIC --help")[1])
  end)

  it("runs a script from any folder, with its arguments", function()
    shell.write(folder .. "/a.lua", 'print(arg[0], #arg, require "ergodic" == mc, ...)')
    assert.same({ "a.lua\t2\ttrue\t--help\tb c\n", 0 }, run("ERGODIC a.lua --help 'b c'"))
    assert.same({ "-\t1\ttrue\tx\n", 0 }, run("ERGODIC - x < a.lua"))
  end)

  it("works through a link with an odd name", function()
    assert.same({ "2\n", 0 }, run([[ln -s ERGODIC "it's \$(here)" && "./it's \$(here)" -e 1+1]]))
  end)

  it("has an exit code for each outcome", function()
    shell.write(folder .. "/bad.lua", "local function f() error('boo') end\nf()")
    assert.same({ "ergodic: bad.lua:1: boo\n  called from bad.lua:2\n", 1 }, run("ERGODIC bad.lua"))
    assert.equal(1, run("ERGODIC missing.lua")[2])
    assert.equal(2, run("ERGODIC --nonsense")[2])
    assert.equal(2, run("ERGODIC summary")[2])
    assert.equal(7, run("ERGODIC -e 'os.exit(7)'")[2])
    assert.same({ "\nInterrupted.\n", 130 }, run([[ERGODIC -e 'io.popen("kill -INT $PPID") while true do end']]))
  end)

  it("evaluates piped input as if it were typed", function()
    local input = "1 +\n2\nlocal function f(x)\n  return 2 * x\nend\nlocal y = f(4)\n  - 1\ny, nil\nio.write('z')\n"
    assert.same({ "3\n7\tnil\nz", 0 }, pipe(input))
    assert.same({ "2\t<const>\n", 0 }, pipe("local a <const>, b<const> = 2, '<const>'\nprint(a, b)\n"))
  end)

  it("numbers the lines of piped input, and fails if any statement did", function()
    assert.same({ "ergodic: stdin:2: boo\n5\n", 1 }, pipe("x = 5\nerror('boo')\nx\n"))
    assert.equal(1, pipe("f(1,\n")[2])
  end)

  it("prints a picture once", function()
    assert.equal(1, select(2, pipe("mc.plot{ 1, 2, 3 }")[1]:gsub("└", "")))
  end)

  it("summarises and reports Stan CSV files", function()
    local names = {}
    for index = 1, 30 do
      names[index] = ("b[%d]"):format(index)
    end
    made_up_fit(names, 2, 50, function(_, _, index) return index + math.random() end):save(folder .. "/run")
    local summary = run("ERGODIC summary run_*.csv")
    assert.equal(0, summary[2])
    assert.equal(30, select(2, summary[1]:gsub("\nb%[%d+%] +%d", "")))
    assert.matches("Wrote run.html", run("ERGODIC report run_*.csv")[1])
    assert.matches("b%[30%]", shell.read(folder .. "/run.html"))
    assert.equal(2, run("ERGODIC report -o run_*.csv")[2])
    assert.matches("^ergodic: [^\n]*none.csv[^\n]*\n$", run("ERGODIC summary none.csv")[1])
  end)
end)

describe("values at the prompt", function()
  it("are Lua syntax, with names in natural order", function()
    local value = { 1, "a\n", ["b[10]"] = 1e-39, ["b[2]"] = { true }, c = {} }
    assert.equal('{ 1, "a\\n", ["b[2]"] = { true }, ["b[10]"] = 1e-39, c = {} }', pretty.format(value))
  end)

  it("stay short for long, deep and cyclic tables", function()
    local long, deep = {}, {}
    for index = 1, 10000 do
      long[index], deep = index, { deep }
    end
    assert.matches("60,%s+%.%.%. 9940 more", pretty.format(long))
    assert.equal("{ { { { {...} } } } }", pretty.format(deep))
    deep[1] = deep
    assert.equal("{ <cycle> }", pretty.format(deep))
  end)
end)

describe("completion", function()
  local scope = { mc = mc, fit = made_up_fit({ "a" }, 1, 1, math.max), number = 1 }

  it("finds globals, fields not yet loaded, and methods", function()
    assert.same({ "2*number" }, complete.matches("2*nu", scope))
    assert.same({ "mc.read_csv", "mc.read_json" }, complete.matches("mc.read", scope))
    assert.same({ "fit:summary" }, complete.matches("fit:su", scope))
    assert.same({}, complete.matches("no.such.th", scope))
  end)
end)
