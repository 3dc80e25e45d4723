/* Places in the source, for messages, in hosts that have no debug library. */
#include "bind/context.h"
#include "bind/module.h"

/* frame(level) returns that frame's source, short source and line, or nothing past the last. */
static int frame(lua_State *L) {
  lua_Debug info;
  if (!lua_getstack(L, (int)luaL_checkinteger(L, 1), &info))
    return 0;
  lua_getinfo(L, "Sl", &info);
  lua_pushstring(L, info.source);
  lua_pushstring(L, info.short_src);
  lua_pushinteger(L, info.currentline);
  return 3;
}

/* defined_at(f) returns "file:line", or nothing for a C function. */
static int defined_at(lua_State *L) {
  lua_Debug info;
  luaL_checktype(L, 1, LUA_TFUNCTION);
  lua_settop(L, 1);
  lua_getinfo(L, ">S", &info);
  if (info.linedefined < 0)
    return 0;
  lua_pushfstring(L, "%s:%d", info.short_src, info.linedefined);
  return 1;
}

/* traceback(message, level) */
static int traceback(lua_State *L) {
  luaL_traceback(L, L, luaL_checkstring(L, 1), (int)luaL_checkinteger(L, 2));
  return 1;
}

void erg_open_frames(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"frame", frame}, {"defined_at", defined_at}, {"traceback", traceback}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
