#include "bind/module.h"

void erg_open_chain(lua_State *L) {
  (void)L;
}
