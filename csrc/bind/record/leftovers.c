/* A density may keep what it computed: in a buffer, a cache or a log. After a recording, the
 * stand-ins that it stored become their numbers. */
#include "bind/record/recorder.h"

void erg_remember_holder(lua_State *L, erg_recorder *recorder) {
  const void *holder = lua_topointer(L, -1);
  /* An address is reused after a collection, so only a live holder may stand for the last. */
  if (holder != recorder->last_holder && (lua_istable(L, -1) || lua_isfunction(L, -1))) {
    erg_push_recorder_field(L, ERG_RECORDER_HOLDERS);
    lua_pushvalue(L, -2);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, 1);
    recorder->last_holder = holder;
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

/* Replaces a stand-in on top of the stack by its number. */
static bool make_plain(lua_State *L) {
  erg_value value;
  if (!erg_is_stand_in(L, -1) || !erg_to_value(L, -1, nullptr, &value))
    return false;
  lua_pop(L, 1);
  lua_pushnumber(L, value.number);
  return true;
}

/* An entry whose key is a stand-in can never be found again, so it goes. */
static void clean_table(lua_State *L, int table) {
  lua_pushnil(L);
  while (lua_next(L, table)) {
    bool drop = erg_is_stand_in(L, -2);
    if (drop || make_plain(L)) {
      lua_pushvalue(L, -2);
      if (drop)
        lua_pushnil(L);
      else
        lua_pushvalue(L, -2);
      lua_rawset(L, table);
    }
    lua_pop(L, 1);
  }
}

static void clean_upvalues(lua_State *L, int function) {
  for (int n = 1; lua_getupvalue(L, function, n); n++) {
    if (make_plain(L))
      lua_setupvalue(L, function, n);
    else
      lua_pop(L, 1);
  }
}

void erg_clean_holders(lua_State *L, int holders) {
  luaL_checkstack(L, 8, nullptr);
  lua_pushnil(L);
  while (lua_next(L, holders)) {
    lua_pop(L, 1);
    if (lua_istable(L, -1))
      clean_table(L, lua_gettop(L));
    else if (lua_isfunction(L, -1))
      clean_upvalues(L, lua_gettop(L));
  }
}
