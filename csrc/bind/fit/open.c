#include "bind/module.h"

void erg_open_fit(lua_State *L) {
  (void)L;
}
