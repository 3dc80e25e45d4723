#include "bind/fit/parts.h"
#include "bind/module.h"

void erg_open_fit(lua_State *L) {
  erg_open_diagnostics(L);
  erg_open_analysis(L);
  erg_open_series(L);
}
