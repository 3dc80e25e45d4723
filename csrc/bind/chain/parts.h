/* The parts of the sampling bindings. Each adds its functions to the table on top of the stack. */
#ifndef ERG_BIND_CHAIN_PARTS_H
#define ERG_BIND_CHAIN_PARTS_H

#include <lua.h>

void erg_open_targets(lua_State *L);
void erg_open_kernels(lua_State *L);
void erg_open_engine(lua_State *L);
void erg_open_saving(lua_State *L);
void erg_open_running(lua_State *L);
void erg_open_snapshot(lua_State *L);
void erg_open_search(lua_State *L);

#endif
