/* What sampling needs from the machine and the interpreter, with no os, io or debug library. */
#include <sys/utsname.h>
#include <unistd.h>

#include "base/cpu.h"
#include "bind/chain/parts.h"
#include "bind/context.h"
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
  struct utsname system = {0};
  uname(&system);
  const char *vectors = "";
#if ERG_DISPATCH
  if (__builtin_cpu_supports("avx2"))
    vectors = __builtin_cpu_supports("avx512f") ? " with AVX-512" : " with AVX2";
#endif
  lua_pushfstring(L, "%s%s", system.machine, vectors);
  return 1;
}

static int stderr_is_terminal(lua_State *L) {
  lua_pushboolean(L, isatty(STDERR_FILENO));
  return 1;
}

/* checksum(text) is the 64-bit FNV-1a hash. */
static int checksum(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3U;
  lua_pushinteger(L, (lua_Integer)hash);
  return 1;
}

/* traceback(message, level) */
static int traceback(lua_State *L) {
  luaL_traceback(L, L, luaL_checkstring(L, 1), (int)luaL_checkinteger(L, 2));
  return 1;
}

/* defined_at(f) returns "file:line". */
static int defined_at(lua_State *L) {
  lua_Debug info;
  luaL_checktype(L, 1, LUA_TFUNCTION);
  lua_settop(L, 1);
  lua_getinfo(L, ">S", &info);
  lua_pushfstring(L, "%s:%d", info.short_src, info.linedefined);
  return 1;
}

static void set_busy(lua_State *L, bool busy) {
  lua_pushboolean(L, busy);
  lua_setfield(L, 1, "busy");
}

/* while_busy(owner, f, ...) calls f with owner.busy set. In Lua, a hook could raise an error just
 * before the flag is cleared. */
static int while_busy(lua_State *L) {
  luaL_checkany(L, 2);
  set_busy(L, true);
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
  luaL_checkstack(L, 2, NULL);
  set_busy(L, false);
  return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

void erg_open_host(lua_State *L) {
  static const luaL_Reg functions[] = {{"wall_seconds", wall_seconds},
                                       {"cores", cores},
                                       {"processor", processor},
                                       {"stderr_is_terminal", stderr_is_terminal},
                                       {"checksum", checksum},
                                       {"traceback", traceback},
                                       {"defined_at", defined_at},
                                       {"while_busy", while_busy},
                                       {NULL, NULL}};
  erg_set_functions(L, functions);
}
