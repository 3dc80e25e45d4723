#include "bind/module.h"

void erg_open_dist(lua_State *L) {
  (void)L;
}
