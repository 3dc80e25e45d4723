#include "bind/dist/call.h"
#include "bind/module.h"

void erg_open_dist(lua_State *L) {
  lua_newtable(L);
  erg_open_scalar_families(L);
  erg_open_categorical(L);
  erg_open_simplex_families(L);
  erg_open_gaussian_families(L);
  erg_open_helpers(L);
  lua_setfield(L, -2, "distributions");
  erg_open_monte_carlo(L);
}
