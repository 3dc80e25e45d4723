#include "bind/module.h"
#include "bind/shell/parts.h"

void erg_open_shell(lua_State *L) {
  erg_open_input(L);
  erg_open_series(L);
  erg_open_terminal(L);
}
