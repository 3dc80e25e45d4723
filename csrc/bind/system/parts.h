/* What Lua lacks of the operating system. Each part adds its functions to the table on top of the
 * stack. */
#ifndef ERG_BIND_SYSTEM_PARTS_H
#define ERG_BIND_SYSTEM_PARTS_H

#include <lua.h>

void erg_open_machine(lua_State *L);
void erg_open_locale(lua_State *L);
void erg_open_terminal(lua_State *L);
void erg_open_workers(lua_State *L);

#endif
