/* The parts of the sampler tests. */
#ifndef ERG_BIND_EXPECT_PARTS_H
#define ERG_BIND_EXPECT_PARTS_H

#include <lua.h>

/* Each adds its functions to the table on top of the stack. */
void erg_open_reader(lua_State *L);
void erg_open_replicates(lua_State *L);
void erg_open_features(lua_State *L);
void erg_open_book(lua_State *L);

#endif
