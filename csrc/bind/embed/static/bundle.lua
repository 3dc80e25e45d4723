-- Writes the C file that defines erg_sources: lua5.4 bundle.lua OUTPUT lua/ergodic/init.lua ...

-- It shares the source's first line, so that line numbers stay right.
local PREFIX = "local require = ...; "

local output <close> = assert(io.open(arg[1], "w"))
assert(output:write('#include "bind/embed/static/sources.h"\n'))

local rows = {}
for i, path in ipairs({ table.unpack(arg, 2) }) do
  local file <close> = assert(io.open(path, "rb"))
  local bytes = (PREFIX .. file:read("a")):gsub(".", function(character)
    return character:byte() .. (character == "\n" and ",\n" or ",")
  end)
  assert(output:write(("static const unsigned char text%d[] = {\n%s};\n"):format(i, bytes)))

  local module = path:gsub("^lua/", ""):gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  local chunk_name = path:gsub("^lua/ergodic", "=[ergodic]")
  rows[i] = ('{"%s", "%s", text%d, sizeof text%d},\n'):format(module, chunk_name, i, i)
end
assert(output:write("const erg_source erg_sources[] = {\n", table.concat(rows), "{0}};\n"))
