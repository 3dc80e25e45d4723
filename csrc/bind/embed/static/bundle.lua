-- Writes the C file that defines erg_sources: lua5.4 bundle.lua OUTPUT lua/ergodic/init.lua ...

-- It shares the source's first line, so that line numbers stay right.
local PREFIX = table.concat({ ("local require = ...; "):byte(1, -1) }, ",")
local TEXT = "static const unsigned char text%d[] = {\n#embed <%s> prefix(%s,)\n};\n"

local output <close> = assert(io.open(arg[1], "w"))
assert(output:write('#include "bind/embed/static/sources.h"\n'))

local rows = {}
for i, path in ipairs({ table.unpack(arg, 2) }) do
  assert(output:write(TEXT:format(i, path, PREFIX)))
  local module = path:gsub("^lua/", ""):gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  local chunk_name = path:gsub("^lua/ergodic", "=[ergodic]")
  rows[i] = ('{"%s", "%s", text%d, sizeof text%d},\n'):format(module, chunk_name, i, i)
end
assert(output:write("const erg_source erg_sources[] = {\n", table.concat(rows), "{}};\n"))
