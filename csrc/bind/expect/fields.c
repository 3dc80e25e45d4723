#include <lauxlib.h>

#include "bind/expect/parts.h"

double erg_number_field(lua_State *L, int index, const char *name, double otherwise) {
  double value = lua_getfield(L, index, name) == LUA_TNUMBER ? lua_tonumber(L, -1) : otherwise;
  lua_pop(L, 1);
  return value;
}

size_t erg_size_field(lua_State *L, int index, const char *name, size_t most) {
  double value = erg_number_field(L, index, name, 0);
  if (!(value >= 0 && value <= (double)most))
    luaL_error(L, "%s is out of range", name);
  return (size_t)value;
}

bool erg_flag_field(lua_State *L, int index, const char *name) {
  lua_getfield(L, index, name);
  bool value = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}
