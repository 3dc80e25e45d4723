/* Lua arrays of numbers to and from C arrays of doubles. */
#ifndef ERG_BIND_ARRAYS_H
#define ERG_BIND_ARRAYS_H

#include <lua.h>
#include <math.h>

#include "base/arena.h"

/* Long arrays pass between Lua and C this many numbers at a time. */
enum { ERG_BLOCK = 256 };

static inline size_t erg_block_size(size_t start, size_t length) {
  return length - start < ERG_BLOCK ? length - start : ERG_BLOCK;
}

/* Copies up to `count` items, after the first `skip`, of the table at `index`. Stops at one
 * that is no number, and returns how many it copied. It uses no metamethod. */
size_t erg_get_numbers(lua_State *L, int index, size_t skip, size_t count, double *values);

/* Copies items 1 .. count of the table at `index`. An item that is no number raises an error that
 * calls the table `what`. */
void erg_read_numbers(lua_State *L, int index, const char *what, double *values, size_t count);

/* Copies the whole array at `index` into the arena. */
double *erg_check_numbers(lua_State *L, int index, const char *what, erg_arena *arena,
                          size_t *count);

static inline bool erg_fits_integer(double value) {
  return fabs(value) < 0x1p63;
}

/* Pushes an integer if `whole` and the value fits in one, else a float. */
static inline void erg_push_value(lua_State *L, double value, bool whole) {
  if (whole && erg_fits_integer(value))
    lua_pushinteger(L, (lua_Integer)value);
  else
    lua_pushnumber(L, value);
}

/* Stores values after the first `skip` items of the table on top of the stack. */
void erg_set_numbers(lua_State *L, size_t skip, size_t count, const double *values, bool whole);

void erg_push_values(lua_State *L, size_t count, const double *values, bool whole);

static inline void erg_push_numbers(lua_State *L, const double *values, size_t count) {
  erg_push_values(L, count, values, false);
}

#endif
