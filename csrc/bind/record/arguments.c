#include "bind/record/arguments.h"

static bool array_has_stand_in(lua_State *L, int index) {
  bool found = false;
  for (size_t i = lua_rawlen(L, index); i > 0 && !found; i--) {
    found = lua_rawgeti(L, index, (lua_Integer)i) == LUA_TUSERDATA && erg_is_stand_in(L, -1);
    lua_pop(L, 1);
  }
  return found;
}

static bool rows_have_stand_in(lua_State *L, int index) {
  bool is_matrix = true;
  bool found = false;
  for (lua_Integer i = 1; is_matrix && !found; i++) {
    is_matrix = lua_rawgeti(L, index, i) == LUA_TTABLE;
    found = is_matrix && array_has_stand_in(L, lua_gettop(L));
    lua_pop(L, 1);
  }
  return found;
}

bool erg_arguments_have_stand_in(lua_State *L) {
  for (int index = lua_gettop(L); index > 0; index--)
    if (erg_is_stand_in(L, index) ||
        (lua_istable(L, index) && (array_has_stand_in(L, index) || rows_have_stand_in(L, index))))
      return true;
  return false;
}

erg_value erg_value_at(lua_State *L, erg_recorder *recorder, int index) {
  erg_value value;
  if (!erg_to_value(L, index, recorder, &value))
    erg_give_up(L, recorder, "has a %s where a number should be", luaL_typename(L, index));
  return value;
}

erg_value erg_item_at(lua_State *L, erg_recorder *recorder, int index, size_t i) {
  if (!lua_istable(L, index))
    return erg_value_at(L, recorder, index);
  lua_rawgeti(L, index, (lua_Integer)i + 1);
  erg_value value = erg_value_at(L, recorder, -1);
  lua_pop(L, 1);
  erg_check_size(L, recorder);
  return value;
}

size_t erg_length_at(lua_State *L, erg_recorder *recorder, int index) {
  if (!lua_istable(L, index))
    erg_give_up(L, recorder, "has a %s where an array should be", luaL_typename(L, index));
  return lua_rawlen(L, index);
}

void erg_read_values(lua_State *L, erg_recorder *recorder, int index, size_t count,
                     erg_value *values) {
  if (erg_length_at(L, recorder, index) != count)
    erg_give_up(L, recorder, "has arrays of different lengths");
  for (size_t i = 0; i < count; i++)
    values[i] = erg_item_at(L, recorder, index, i);
}

erg_value *erg_push_room(lua_State *L, size_t count) {
  if (count > ERG_GRAPH_LIMIT)
    luaL_error(L, "an array of %I numbers is too large to record", (lua_Integer)count);
  return lua_newuserdatauv(L, count * sizeof(erg_value), 0);
}
