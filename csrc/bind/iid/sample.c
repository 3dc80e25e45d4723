#include "bind/iid/sample.h"

#include <math.h>

#include "bind/arrays.h"
#include "bind/context.h"
#include "dist/family.h"

#define SAMPLE "ergodic.iid_sample"

erg_sample *erg_check_sample(lua_State *L, int index) {
  return luaL_checkudata(L, index, SAMPLE);
}

/* 0 or 1 for a boolean, and NaN for anything else. */
static double truth_at(lua_State *L, int index, size_t item) {
  bool is_boolean = lua_rawgeti(L, index, (lua_Integer)item + 1) == LUA_TBOOLEAN;
  double value = is_boolean ? (double)lua_toboolean(L, -1) : NAN;
  lua_pop(L, 1);
  return value;
}

bool erg_read_sampled(lua_State *L, int index, size_t start, size_t count, double lowest,
                      double highest, double *values) {
  for (size_t read = 0; read < count; read++) {
    read += erg_get_numbers(L, index, start + read, count - read, values + read);
    if (read < count)
      values[read] = truth_at(L, index, start + read);
  }
  if (erg_domain_has_all(&(erg_domain){.least = lowest, .most = highest}, count, values))
    return true;
  size_t first = 0;
  while (values[first] >= lowest && values[first] <= highest)
    first++;
  lua_pushnil(L);
  lua_pushinteger(L, (lua_Integer)(start + first) + 1);
  return false;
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
  static const luaL_Reg functions[] = {{"iid_sample", new_sample}, {nullptr, nullptr}};
  erg_define_class(L, SAMPLE, nullptr, nullptr);
  erg_set_functions(L, functions);
}
