#include "bind/embed/parts.h"
#include "bind/module.h"

void erg_open_embed(lua_State *L) {
  erg_open_density(L);
  erg_open_locale(L);
}
