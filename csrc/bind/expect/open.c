#include "bind/context.h"
#include "bind/expect/parts.h"
#include "bind/module.h"
#include "stats/sequential.h"

/* sequential_decision(level, stages, stage, adjusted) returns "pass", "fail" or "continue". */
static int sequential_decision(lua_State *L) {
  static const char *const names[] = {"pass", "fail", "continue"};
  erg_decision decision =
      erg_sequential_decision(luaL_checknumber(L, 1), (int)luaL_checkinteger(L, 2),
                              (int)luaL_checkinteger(L, 3), luaL_checknumber(L, 4));
  lua_pushstring(L, names[decision]);
  return 1;
}

void erg_open_expect(lua_State *L) {
  static const luaL_Reg functions[] = {{"sequential_decision", sequential_decision},
                                       {nullptr, nullptr}};
  erg_set_functions(L, functions);
  erg_open_reader(L);
  erg_open_replicates(L);
  erg_open_features(L);
  erg_open_book(L);
}
