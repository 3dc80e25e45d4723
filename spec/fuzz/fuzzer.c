/* A libFuzzer target that hands each input to spec/fuzz/$FUZZ_TARGET.lua. That returns `examples`,
 * which start the corpus in $FUZZ_CORPUS, and `try(input)`, which raises an error for a finding.
 * The lines of Lua that an input reaches guide the search, as the branches of C do. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "bind/module.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { COUNTERS = 1 << 16 };

[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] static uint8_t lines_run[COUNTERS];

static lua_State *state;

static const char start[] =
    "local target = require('spec.fuzz.' .. os.getenv('FUZZ_TARGET'))\n"
    "for i, example in ipairs(target.examples) do\n"
    "  assert(io.open(os.getenv('FUZZ_CORPUS') .. '/example' .. i, 'wb')):write(example):close()\n"
    "end\n"
    "return target.try";

static void count_line(lua_State *L, lua_Debug *place) {
  lua_getinfo(L, "S", place);
  lines_run[((uintptr_t)place->source * 31 + (uintptr_t)place->currentline) % COUNTERS] = 1;
}

static void abort_on_error(int status) {
  if (status == LUA_OK)
    return;
  fprintf(stderr, "finding: %s\n", lua_tostring(state, -1));
  abort();
}

int LLVMFuzzerInitialize(int *, char ***) {
  state = luaL_newstate();
  luaL_openlibs(state);
  luaL_requiref(state, "ergodic.core", luaopen_ergodic_core, 0);
  abort_on_error(luaL_dostring(state, start));
  lua_sethook(state, count_line, LUA_MASKLINE, 0);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  lua_pushvalue(state, -1);
  lua_pushlstring(state, (const char *)bytes, size);
  abort_on_error(lua_pcall(state, 1, 0, 0));
  return 0;
}
