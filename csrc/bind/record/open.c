#include "bind/module.h"

void erg_open_record(lua_State *L) {
  (void)L;
}
