#include "bind/iid/sample.h"

#include <math.h>

#include "bind/context.h"

#define SAMPLE "ergodic.iid_sample"

/* Popping items one at a time slows the reading. */
enum { ITEMS_PER_POP = 16 };

erg_sample *erg_check_sample(lua_State *L, int index) {
  return luaL_checkudata(L, index, SAMPLE);
}

bool erg_read_sampled(lua_State *L, int index, size_t start, size_t count, double lowest,
                      double highest, double *values) {
  int top = lua_gettop(L);
  luaL_checkstack(L, ITEMS_PER_POP + 2, NULL);
  for (size_t i = 0; i < count; i++) {
    lua_Integer position = (lua_Integer)(start + i) + 1;
    int type = lua_rawgeti(L, index, position);
    double value = NAN;
    if (type == LUA_TNUMBER)
      value = lua_tonumber(L, -1);
    else if (type == LUA_TBOOLEAN)
      value = lua_toboolean(L, -1);
    if (!(value >= lowest && value <= highest)) {
      lua_pushnil(L);
      lua_pushinteger(L, position);
      return false;
    }
    values[i] = value;
    if ((i + 1) % ITEMS_PER_POP == 0)
      lua_settop(L, top);
  }
  lua_settop(L, top);
  return true;
}

/* iid_sample(array, lo, hi) returns a sample, with booleans as 0 and 1; or nil and the position of
 * the first item that is no number from lo to hi. */
static int new_sample(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  double lowest = luaL_checknumber(L, 2);
  double highest = luaL_checknumber(L, 3);
  size_t count = lua_rawlen(L, 1);
  luaL_argcheck(L, count >= 1 && count <= UINT32_MAX, 1, "no usable length");
  erg_sample *sample = lua_newuserdatauv(L, sizeof *sample + count * sizeof(double), 0);
  sample->count = count;
  luaL_setmetatable(L, SAMPLE);
  return erg_read_sampled(L, 1, 0, count, lowest, highest, sample->values) ? 1 : 2;
}

void erg_open_sample(lua_State *L) {
  static const luaL_Reg functions[] = {{"iid_sample", new_sample}, {NULL, NULL}};
  erg_define_class(L, SAMPLE, NULL, NULL);
  erg_set_functions(L, functions);
}
