/* Draws as Lua userdata. */
#ifndef ERG_BIND_DRAWS_H
#define ERG_BIND_DRAWS_H

#include <lua.h>

#include "base/draws.h"

#define ERG_DRAWS "ergodic.draws"

/* Pushes draws with no rows. `columns` is at least 1. */
erg_draws *erg_push_draws(lua_State *L, size_t columns);

erg_draws *erg_check_draws(lua_State *L, int index);

/* Makes room for `more` rows beyond those held. It may move `values`. */
void erg_reserve_draws(lua_State *L, int index, size_t more);

/* Argument `argument` as a position from 0, when it is a whole number from 1 to `count`. */
size_t erg_check_position(lua_State *L, int argument, size_t count);

#endif
