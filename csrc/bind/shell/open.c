#include "bind/module.h"

void erg_open_shell(lua_State *L) {
  (void)L;
}
