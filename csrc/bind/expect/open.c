#include "bind/module.h"

void erg_open_expect(lua_State *L) {
  (void)L;
}
