/* The C behind the readers, the pictures and the prompt. Each adds its functions to the table on
 * top of the stack. */
#ifndef ERG_BIND_SHELL_PARTS_H
#define ERG_BIND_SHELL_PARTS_H

#include <lua.h>

void erg_open_input(lua_State *L);
void erg_open_series(lua_State *L);
void erg_open_terminal(lua_State *L);

#endif
