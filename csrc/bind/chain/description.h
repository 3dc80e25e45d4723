/* Reading the tables in which the Lua side describes a chain. `table` is a stack index. */
#ifndef ERG_BIND_CHAIN_DESCRIPTION_H
#define ERG_BIND_CHAIN_DESCRIPTION_H

#include <lauxlib.h>

#include "bind/fields.h"
#include "target/unconstrained.h"

/* { constraint, offset, count, lo, hi }, which must lie within `size` values. */
erg_block erg_check_constraint(lua_State *L, int table, size_t size);

/* An array of those. */
erg_blocks erg_check_blocks(lua_State *L, int table, size_t size, erg_arena *arena);

#endif
