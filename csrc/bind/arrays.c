#include "bind/arrays.h"

#include <lauxlib.h>
#include <limits.h>

static void require_table(lua_State *L, int index, const char *what) {
  if (!lua_istable(L, index))
    luaL_error(L, "%s must be an array of numbers, got %s", what, luaL_typename(L, index));
}

void erg_read_numbers(lua_State *L, int index, const char *what, double *values, size_t count) {
  index = lua_absindex(L, index);
  require_table(L, index, what);
  for (size_t i = 0; i < count; i++) {
    lua_Integer key = (lua_Integer)i + 1;
    if (lua_rawgeti(L, index, key) != LUA_TNUMBER)
      luaL_error(L, "%s[%I] must be a number, got %s", what, key, luaL_typename(L, -1));
    values[i] = lua_tonumber(L, -1);
    lua_pop(L, 1);
  }
}

double *erg_check_numbers(lua_State *L, int index, const char *what, erg_arena *arena,
                          size_t *count) {
  require_table(L, index, what);
  *count = lua_rawlen(L, index);
  double *values = ERG_NEW(arena, double, *count);
  erg_read_numbers(L, index, what, values, *count);
  return values;
}

void erg_push_numbers(lua_State *L, const double *values, size_t count) {
  lua_createtable(L, count < INT_MAX ? (int)count : INT_MAX, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushnumber(L, values[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}
