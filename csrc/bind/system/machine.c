/* The clock and the processors, in hosts that have no os library too. */
#include <sys/utsname.h>
#include <unistd.h>

#include "base/cpu.h"
#include "bind/context.h"
#include "bind/system/parts.h"
#include "chain/crew.h"

static int wall_seconds(lua_State *L) {
  lua_pushnumber(L, erg_seconds());
  return 1;
}

static int cores(lua_State *L) {
  long count = sysconf(_SC_NPROCESSORS_ONLN);
  count = count < 1 ? 1 : count;
  lua_pushinteger(L, count < ERG_MOST_THREADS ? count : ERG_MOST_THREADS);
  return 1;
}

/* Names what decides the last bits of our arithmetic. */
static int processor(lua_State *L) {
  struct utsname system = {};
  uname(&system);
  const char *vectors = "";
#if ERG_DISPATCH
  if (__builtin_cpu_supports("avx2"))
    vectors = __builtin_cpu_supports("avx512f") ? " with AVX-512" : " with AVX2";
#endif
  lua_pushfstring(L, "%s%s", system.machine, vectors);
  return 1;
}

void erg_open_machine(lua_State *L) {
  static const luaL_Reg functions[] = {{"wall_seconds", wall_seconds},
                                       {"cores", cores},
                                       {"processor", processor},
                                       {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
