/* The loop of mc.read_json over long arrays of numbers. */
#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/files/parts.h"

/* make_integers(array, most) turns the whole numbers from -most to most into integers, in place. It
 * stops at the first item that is no number, and returns how many came before. */
static int make_integers(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  double most = luaL_checknumber(L, 2);
  lua_settop(L, 1);
  size_t done = 0;
  for (size_t count = ERG_BLOCK; count == ERG_BLOCK; done += count) {
    double values[ERG_BLOCK];
    count = erg_get_numbers(L, 1, done, ERG_BLOCK, values);
    for (size_t i = 0; i < count; i++) {
      if (fabs(values[i]) <= most && values[i] == floor(values[i])) {
        erg_push_value(L, values[i], true);
        lua_rawseti(L, 1, (lua_Integer)(done + i) + 1);
      }
    }
  }
  lua_pushinteger(L, (lua_Integer)done);
  return 1;
}

void erg_open_json(lua_State *L) {
  static const luaL_Reg functions[] = {{"make_integers", make_integers}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
