/* What is asked of draws. Each part adds its functions to the table on top of the stack. */
#ifndef ERG_BIND_FIT_PARTS_H
#define ERG_BIND_FIT_PARTS_H

#include <lua.h>

void erg_open_diagnostics(lua_State *L);
void erg_open_analysis(lua_State *L);
void erg_open_series(lua_State *L);

#endif
