/* The parts of the binding that serve a host program. */
#ifndef ERG_BIND_EMBED_PARTS_H
#define ERG_BIND_EMBED_PARTS_H

#include <lua.h>

void erg_open_density(lua_State *L);
void erg_open_locale(lua_State *L);

#endif
