/* Lua formats numbers, classifies characters and compares strings by the host's locale. */
#include <locale.h>

#include "bind/context.h"
#include "bind/embed/parts.h"

/* in_c_locale(f, ...) returns what f does. Only this thread's locale changes, and only meanwhile.
 */
static int in_c_locale(lua_State *L) {
  luaL_checkany(L, 1);
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain)
    return luaL_error(L, "not enough memory");
  locale_t hosts = uselocale(plain);
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  uselocale(hosts);
  freelocale(plain);
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

void erg_open_locale(lua_State *L) {
  static const luaL_Reg functions[] = {{"in_c_locale", in_c_locale}, {NULL, NULL}};
  erg_set_functions(L, functions);
}
