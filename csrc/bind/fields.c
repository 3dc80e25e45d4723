#include "bind/fields.h"

#include <math.h>

#include "bind/arrays.h"

enum { MOST_TRUSTED_LENGTH = 1 << 24 };

double erg_number_field(lua_State *L, int table, const char *key, double otherwise) {
  double value = lua_getfield(L, table, key) == LUA_TNUMBER ? lua_tonumber(L, -1) : otherwise;
  lua_pop(L, 1);
  return value;
}

bool erg_flag_field(lua_State *L, int table, const char *key) {
  lua_getfield(L, table, key);
  bool value = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}

int erg_option_field(lua_State *L, int table, const char *key, const char *const options[]) {
  lua_getfield(L, table, key);
  int option = luaL_checkoption(L, -1, nullptr, options);
  lua_pop(L, 1);
  return option;
}

size_t erg_count_field(lua_State *L, int table, const char *key) {
  lua_getfield(L, table, key);
  size_t count = (size_t)lua_tointeger(L, -1);
  lua_pop(L, 1);
  return count;
}

size_t erg_size_field(lua_State *L, int table, const char *key, size_t most) {
  size_t size = erg_count_field(L, table, key);
  if (size > most)
    luaL_error(L, "%s is out of range", key);
  return size;
}

void *erg_object_field(lua_State *L, int table, const char *key, const char *class_name) {
  bool missing = lua_getfield(L, table, key) == LUA_TNIL;
  void *object = missing ? nullptr : luaL_checkudata(L, -1, class_name);
  lua_pop(L, 1);
  return object;
}

size_t erg_dense_length(lua_State *L, int table) {
  size_t length = lua_rawlen(L, table);
  for (size_t place = 1; length > MOST_TRUSTED_LENGTH && place < length; place++) {
    bool is_hole = lua_rawgeti(L, table, (lua_Integer)place) == LUA_TNIL;
    lua_pop(L, 1);
    if (is_hole)
      return place;
  }
  return length;
}

void erg_set_number_field(lua_State *L, const char *key, double value) {
  lua_pushnumber(L, value);
  lua_setfield(L, -2, key);
}

void erg_set_count_field(lua_State *L, const char *key, size_t value) {
  lua_pushinteger(L, (lua_Integer)value);
  lua_setfield(L, -2, key);
}

void erg_set_numbers_field(lua_State *L, const char *key, const double *values, size_t count) {
  erg_push_numbers(L, values, count);
  lua_setfield(L, -2, key);
}

void erg_set_defined(lua_State *L, const char *key, double value) {
  if (!isnan(value))
    erg_set_number_field(L, key, value);
}
