/* Lua formats numbers, classifies characters and compares strings by the host's locale. */
#include <locale.h>
#include <string.h>

#include "bind/context.h"
#include "bind/system/parts.h"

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

static bool text_before(lua_State *L) {
  size_t a_size = 0;
  size_t b_size = 0;
  const char *a = lua_tolstring(L, 1, &a_size);
  const char *b = lua_tolstring(L, 2, &b_size);
  int order = memcmp(a, b, a_size < b_size ? a_size : b_size);
  return order < 0 || (order == 0 && a_size < b_size);
}

static int rank_of_type(int type) {
  return type == LUA_TBOOLEAN ? LUA_NUMTYPES : type;
}

/* key_before(a, b) orders a table's keys for table.sort: numbers, then strings by their bytes, then
 * false and true. */
static int key_before(lua_State *L) {
  int type = lua_type(L, 1);
  if (type != lua_type(L, 2))
    lua_pushboolean(L, rank_of_type(type) < rank_of_type(lua_type(L, 2)));
  else if (type == LUA_TBOOLEAN)
    lua_pushboolean(L, lua_toboolean(L, 1) < lua_toboolean(L, 2));
  else
    lua_pushboolean(L, type == LUA_TSTRING ? text_before(L) : lua_compare(L, 1, 2, LUA_OPLT));
  return 1;
}

void erg_open_locale(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"in_c_locale", in_c_locale}, {"key_before", key_before}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
