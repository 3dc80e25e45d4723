#include "bind/context.h"

#include <time.h>

#define CONTEXT_KEY "ergodic.context"
#define POLL_KEY "ergodic.poll"

/* math.random keeps its 32 bytes of state in its one upvalue. */
static void find_lua_random(lua_State *L, erg_context *context) {
  int context_index = lua_gettop(L);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  bool found = lua_getfield(L, -1, "math") == LUA_TTABLE &&
               lua_getfield(L, -1, "random") == LUA_TFUNCTION && lua_iscfunction(L, -1) &&
               lua_getupvalue(L, -1, 1) && lua_type(L, -1) == LUA_TUSERDATA &&
               lua_rawlen(L, -1) == sizeof(erg_stream);
  if (found) {
    context->lua_random = lua_touserdata(L, -1);
    lua_setiuservalue(L, context_index, 1);
  }
  lua_settop(L, context_index);
}

static void store_poll_function(lua_State *L) {
  static const char source[] = "for _ = 1, 200 do end";
  if (luaL_loadbuffer(L, source, sizeof source - 1, "=ergodic") != LUA_OK)
    lua_error(L);
  lua_setfield(L, LUA_REGISTRYINDEX, POLL_KEY);
}

/* Until mc.seed is called, two processes or two Lua states must draw different numbers. */
static erg_stream unseeded_stream(const erg_context *context) {
  struct timespec now = {};
  timespec_get(&now, TIME_UTC);
  uint64_t nanoseconds = (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
  return erg_stream_derive(nanoseconds, "unseeded", (uintptr_t)context);
}

erg_context *erg_push_context(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, CONTEXT_KEY) == LUA_TUSERDATA)
    return lua_touserdata(L, -1);
  lua_pop(L, 1);
  store_poll_function(L);
  erg_context *context = lua_newuserdatauv(L, sizeof *context, 1);
  *context = (erg_context){.stream = unseeded_stream(context)};
  find_lua_random(L, context);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, CONTEXT_KEY);
  return context;
}

void erg_set_functions(lua_State *L, const luaL_Reg *functions) {
  erg_push_context(L);
  luaL_setfuncs(L, functions, 1);
}

void erg_define_class(lua_State *L, const char *name, const luaL_Reg *methods,
                      const luaL_Reg *metamethods) {
  luaL_newmetatable(L, name);
  if (metamethods)
    erg_set_functions(L, metamethods);
  if (methods) {
    lua_newtable(L);
    erg_set_functions(L, methods);
    lua_setfield(L, -2, "__index");
  }
  lua_pushstring(L, name);
  lua_setfield(L, -2, "__metatable");
  lua_pop(L, 1);
}

void erg_poll(lua_State *L) {
  luaL_checkstack(L, 1, nullptr);
  lua_getfield(L, LUA_REGISTRYINDEX, POLL_KEY);
  lua_call(L, 0, 0);
}
