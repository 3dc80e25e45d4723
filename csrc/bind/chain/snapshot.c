/* Telling whether a function has changed its data, at far less cost than copying them for it. */
#include <string.h>

#include "bind/chain/parts.h"
#include "bind/context.h"

enum { RECORD = 1, TABLE, NUMBERS, OTHERS };
enum { BATCH = 12 };

static bool has_numbers(lua_State *L, const char *bytes, lua_Integer count) {
  for (lua_Integer i = 0; i < count; i++) {
    if (lua_rawgeti(L, TABLE, i + 1) != LUA_TNUMBER)
      return false;
    double value = lua_tonumber(L, -1);
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (memcmp(&bits, bytes + i * sizeof bits, sizeof bits) != 0)
      return false;
    if (i % BATCH == BATCH - 1)
      lua_settop(L, OTHERS);
  }
  lua_settop(L, OTHERS);
  return true;
}

/* Compares the entries that follow the key on top of the stack. */
static bool has_others(lua_State *L) {
  lua_Integer count = 0;
  for (; lua_next(L, TABLE); lua_pop(L, 3)) {
    lua_rawgeti(L, OTHERS, ++count);
    lua_rawgeti(L, OTHERS, ++count);
    /* NaN is the one value that differs from itself. */
    bool same = lua_rawequal(L, -1, -3) || (!lua_rawequal(L, -1, -1) && !lua_rawequal(L, -3, -3));
    if (!same || !lua_rawequal(L, -2, -4))
      return false;
  }
  return (lua_Unsigned)count == lua_rawlen(L, OTHERS);
}

static bool is_unchanged(lua_State *L) {
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, NUMBERS, &size);
  lua_Integer count = (lua_Integer)(size / sizeof(double));
  if (!has_numbers(L, bytes, count))
    return false;
  if (count > 0)
    lua_pushinteger(L, count);
  else
    lua_pushnil(L);
  return has_others(L);
}

/* matches_snapshot(record) says whether no table has changed. For each, the record holds the
 * table, its leading numbers packed as doubles, and its other keys and values in turn. */
static int matches_snapshot(lua_State *L) {
  bool matches = true;
  lua_settop(L, RECORD);
  for (lua_Integer i = 1; matches && lua_rawgeti(L, RECORD, i) == LUA_TTABLE; i += 3) {
    lua_rawgeti(L, RECORD, i + 1);
    lua_rawgeti(L, RECORD, i + 2);
    matches = is_unchanged(L);
    lua_settop(L, RECORD);
  }
  lua_pushboolean(L, matches);
  return 1;
}

void erg_open_snapshot(lua_State *L) {
  static const luaL_Reg functions[] = {{"matches_snapshot", matches_snapshot}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
