/* Lua arrays of numbers to and from C arrays of doubles. */
#ifndef ERG_BIND_ARRAYS_H
#define ERG_BIND_ARRAYS_H

#include <lua.h>

#include "base/arena.h"

/* Copies items 1 .. count of the table at `index`. An item that is no number raises an error that
 * calls the table `what`. */
void erg_read_numbers(lua_State *L, int index, const char *what, double *values, size_t count);

/* Copies the whole array at `index` into the arena. */
double *erg_check_numbers(lua_State *L, int index, const char *what, erg_arena *arena,
                          size_t *count);

void erg_push_numbers(lua_State *L, const double *values, size_t count);

#endif
