rockspec_format = "3.0"
package = "ergodic"
version = "scm-1"

-- The checkout that LuaRocks is run in. To build from elsewhere, give that repository's URL.
source = { url = "git+file://." }

description = {
  summary = "Markov chain Monte Carlo, and tests that prove samplers right",
  detailed = [[
    Samples posteriors written as plain Lua closures, with NUTS, Metropolis, slice and Gibbs kernels
    in C, and tests MCMC samplers from busted specs with a stated false-alarm rate.
  ]],
  license = "MIT; binaries are GPL-3, since they link GSL",
  labels = { "statistics", "math", "test" },
}

supported_platforms = { "linux" }

dependencies = {
  "lua >= 5.4, < 5.5",
  "lpeg >= 1.0", -- mc.read_csv
  "lua-cjson >= 2.1", -- mc.read_json
  "readline >= 3.0", -- the prompt
}

external_dependencies = {
  GSL = { header = "gsl/gsl_rng.h", library = "gsl" },
}

test_dependencies = { "busted" }
test = { type = "command", command = "make test" }

-- The core is C23: CC must be GCC 16 or Clang 22, or later.
build = {
  type = "make",
  variables = {
    BUILD = "build/rock",
    CFLAGS = "$(CFLAGS)",
    LUA_CFLAGS = "-I$(LUA_INCDIR)",
    GSL_CFLAGS = "-I$(GSL_INCDIR)",
    LDFLAGS = "-L$(GSL_LIBDIR)",
  },
  install_variables = { PREFIX = "$(PREFIX)", BINDIR = "$(BINDIR)", LUADIR = "$(LUADIR)", LIBDIR = "$(LIBDIR)" },
  copy_directories = { "docs", "examples" },
}
