#include "bind/module.h"
#include "bind/system/parts.h"

void erg_open_system(lua_State *L) {
  erg_open_machine(L);
  erg_open_locale(L);
  erg_open_terminal(L);
  erg_open_workers(L);
}
