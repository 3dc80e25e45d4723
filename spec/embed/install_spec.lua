local shell = require "spec.support.shell"

describe("the installed static library #packaging #slow", function()
  local folder, flags
  local blocks = shell.read("docs/embedding.md"):gmatch("\n```c\n(.-\n)```")
  local host, density = blocks(), blocks()

  local function run(command)
    local output, code = shell.run(command)
    assert.equal(0, code, output)
    return output
  end

  setup(function()
    folder = shell.new_folder()
    run(("make -s install-static BUILD=%s DESTDIR=%s PREFIX=/opt"):format(
      shell.quote(os.getenv("ERGODIC_BUILD") or "build"), shell.quote(folder)))
    flags = "-Wall -Wextra -Werror -Iopt/include -Lopt/lib -lergodic $(pkg-config --cflags --libs lua5.4) -lm -pthread"
  end)

  teardown(function() shell.remove_folder(folder) end)

  it("builds the manual's host and density, and runs outside the checkout", function()
    shell.write(folder .. "/host.c", host .. density)
    assert.matches("4000 draws", run(("cd %s && cc host.c %s && ./a.out"):format(shell.quote(folder), flags)))
  end)

  it("serves a host in C++", function()
    shell.write(folder .. "/host.cc", "#include <lua.hpp>\n" .. host)
    assert.matches("4000 draws", run(("cd %s && c++ host.cc %s && ./a.out"):format(shell.quote(folder), flags)))
  end)
end)
