#include "bind/arrays.h"

#include <lauxlib.h>
#include <limits.h>

#include "bind/slots.h"

static void require_table(lua_State *L, int index, const char *what) {
  if (!lua_istable(L, index))
    luaL_error(L, "%s must be an array of numbers, got %s", what, luaL_typename(L, index));
}

size_t erg_get_numbers(lua_State *L, int index, size_t skip, size_t count, double *values) {
  luaL_checkstack(L, 1, nullptr);
  size_t done = erg_read_slots(L, index, skip, count, values);
  for (; done < count; done++) {
    bool is_number = lua_rawgeti(L, index, (lua_Integer)(skip + done) + 1) == LUA_TNUMBER;
    if (is_number)
      values[done] = lua_tonumber(L, -1);
    lua_pop(L, 1);
    if (!is_number)
      break;
  }
  return done;
}

void erg_read_numbers(lua_State *L, int index, const char *what, double *values, size_t count) {
  index = lua_absindex(L, index);
  require_table(L, index, what);
  size_t done = erg_get_numbers(L, index, 0, count, values);
  lua_Integer key = (lua_Integer)done + 1;
  if (done < count)
    luaL_error(L, "%s[%I] must be a number, got %s", what, key,
               lua_typename(L, lua_rawgeti(L, index, key)));
}

double *erg_check_numbers(lua_State *L, int index, const char *what, erg_arena *arena,
                          size_t *count) {
  require_table(L, index, what);
  *count = lua_rawlen(L, index);
  double *values = ERG_NEW(arena, double, *count);
  erg_read_numbers(L, index, what, values, *count);
  return values;
}

void erg_set_numbers(lua_State *L, size_t skip, size_t count, const double *values, bool whole) {
  for (size_t i = erg_write_slots(L, -1, skip, count, values, whole); i < count; i++) {
    erg_push_value(L, values[i], whole);
    lua_rawseti(L, -2, (lua_Integer)(skip + i) + 1);
  }
}

void erg_push_values(lua_State *L, size_t count, const double *values, bool whole) {
  lua_createtable(L, count < INT_MAX ? (int)count : INT_MAX, 0);
  erg_set_numbers(L, 0, count, values, whole);
}
