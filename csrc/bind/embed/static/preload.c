/* Loads the Lua sources that are compiled in. They get a `require` of their own, so they work in a
 * state that has none, or whose host has replaced it. */
#include <string.h>

#include "bind/embed/static/sources.h"
#include "bind/module.h"
#include "include/ergodic.h"

static const char *const NEEDED_LIBRARIES[] = {LUA_GNAME, "string", "table",
                                               "math",    "utf8",   nullptr};

static int private_require(lua_State *L);

static const erg_source *find_source(const char *module) {
  for (const erg_source *source = erg_sources; source->module; source++)
    if (strcmp(source->module, module) == 0)
      return source;
  return nullptr;
}

/* A loader for any of our Lua modules: it takes the name and returns the module. */
static int run_source(lua_State *L) {
  const erg_source *source = find_source(luaL_checkstring(L, 1));
  luaL_argcheck(L, source, 1, "not a module of ergodic's");
  if (luaL_loadbufferx(L, (const char *)source->text, source->size, source->chunk_name, "t"))
    return lua_error(L);
  lua_pushcfunction(L, private_require);
  lua_call(L, 1, 1);
  return 1;
}

static int private_require(lua_State *L) {
  const char *module = luaL_checkstring(L, 1);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  if (lua_getfield(L, -1, module) != LUA_TNIL)
    return 1;
  if (strcmp(module, "ergodic.core") == 0) {
    luaL_requiref(L, module, luaopen_ergodic_core, false);
  } else if (find_source(module)) {
    luaL_requiref(L, module, run_source, false);
  } else if (lua_getglobal(L, "require") == LUA_TFUNCTION) {
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
  } else {
    lua_pushliteral(L, "this program has not loaded it, and has no require");
    return lua_error(L);
  }
  return 1;
}

int luaopen_ergodic(lua_State *L) {
  lua_settop(L, 0);
  for (const char *const *library = NEEDED_LIBRARIES; *library; library++)
    if (lua_getglobal(L, *library) != LUA_TTABLE)
      return luaL_error(L,
                        "ergodic needs Lua's base, string, table, math and utf8 libraries, but "
                        "%s is missing",
                        *library);
  lua_settop(L, 0);
  lua_pushliteral(L, "ergodic");
  return run_source(L);
}

static void set_loader(lua_State *L, const char *module, lua_CFunction loader) {
  lua_pushcfunction(L, loader);
  lua_setfield(L, -2, module);
}

void ergodic_preload(lua_State *L) {
  luaL_checkstack(L, 3, nullptr);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  for (const erg_source *source = erg_sources; source->module; source++)
    set_loader(L, source->module, run_source);
  set_loader(L, "ergodic", luaopen_ergodic);
  set_loader(L, "ergodic.core", luaopen_ergodic_core);
  lua_pop(L, 1);
}
