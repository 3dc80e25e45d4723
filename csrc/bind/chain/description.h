/* Reading the tables in which the Lua side describes a chain. `table` is a stack index. */
#ifndef ERG_BIND_CHAIN_DESCRIPTION_H
#define ERG_BIND_CHAIN_DESCRIPTION_H

#include <lauxlib.h>

#include "bind/expect/parts.h"
#include "target/unconstrained.h"

/* An integer with all its bits, or 0 if there is none. */
size_t erg_count_field(lua_State *L, int table, const char *key);
int erg_option_field(lua_State *L, int table, const char *key, const char *const options[]);

/* A userdata of the class, or NULL if the field is nil. */
void *erg_object_field(lua_State *L, int table, const char *key, const char *class_name);

/* { constraint, offset, count, lo, hi }, which must lie within `size` values. */
erg_block erg_check_constraint(lua_State *L, int table, size_t size);

/* An array of those. */
erg_blocks erg_check_blocks(lua_State *L, int table, size_t size, erg_arena *arena);

#endif
