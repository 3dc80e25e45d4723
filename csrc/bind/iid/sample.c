#include "bind/iid/sample.h"

#include <math.h>

#include "bind/context.h"

#define SAMPLE "ergodic.iid_sample"

/* Popping items one at a time would take a third of the reading. They fit in LUA_MINSTACK. */
enum { ITEMS_PER_POP = 16 };

erg_sample *erg_check_sample(lua_State *L, int index) {
  return luaL_checkudata(L, index, SAMPLE);
}

static int refuse_item(lua_State *L, lua_Integer position) {
  lua_pushnil(L);
  lua_pushinteger(L, position);
  return 2;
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
  for (lua_Integer position = 1; position <= (lua_Integer)count; position++) {
    int type = lua_rawgeti(L, 1, position);
    double value = NAN;
    if (type == LUA_TNUMBER)
      value = lua_tonumber(L, -1);
    else if (type == LUA_TBOOLEAN)
      value = lua_toboolean(L, -1);
    if (!(value >= lowest && value <= highest))
      return refuse_item(L, position);
    sample->values[position - 1] = value;
    if (position % ITEMS_PER_POP == 0)
      lua_pop(L, ITEMS_PER_POP);
  }
  lua_pop(L, (int)(count % ITEMS_PER_POP));
  return 1;
}

void erg_open_sample(lua_State *L) {
  static const luaL_Reg functions[] = {{"iid_sample", new_sample}, {NULL, NULL}};
  erg_define_class(L, SAMPLE, NULL, NULL);
  erg_set_functions(L, functions);
}
