/* The parts of the sampler tests. Each adds its functions to the table on top of the stack. */
#ifndef ERG_BIND_EXPECT_PARTS_H
#define ERG_BIND_EXPECT_PARTS_H

#include <lua.h>

void erg_open_copy(lua_State *L);
void erg_open_workers(lua_State *L);

#endif
