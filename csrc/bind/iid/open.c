#include "bind/module.h"

void erg_open_iid(lua_State *L) {
  (void)L;
}
