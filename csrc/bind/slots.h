/* Copies numbers straight from and to the array part of a Lua table, which is ten times as quick as
 * Lua's API. It is only a short cut: its callers do whatever is left over. */
#ifndef ERG_BIND_SLOTS_H
#define ERG_BIND_SLOTS_H

#include <lua.h>

/* Allows the short cut in this state, if its tables are laid out as expected. */
void erg_open_slots(lua_State *L);

/* Whether the first `count` items are known to lie in the array part. */
bool erg_has_slots(lua_State *L, int index, size_t count);

/* As erg_get_numbers and erg_set_numbers, but they may stop early, and return how many they copied.
 * `index` must hold a table. They need one free place on the stack. */
size_t erg_read_slots(lua_State *L, int index, size_t skip, size_t count, double *values);
size_t erg_write_slots(lua_State *L, int index, size_t skip, size_t count, const double *values,
                       bool whole);

#endif
