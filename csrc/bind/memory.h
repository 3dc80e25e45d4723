/* Arenas made of Lua userdata. The collector counts and frees their blocks, so nothing needs a
 * finaliser, and running out of memory is an ordinary Lua error. */
#ifndef ERG_BIND_MEMORY_H
#define ERG_BIND_MEMORY_H

#include <lua.h>

#include "base/arena.h"

/* Valid during the C call that made it; the blocks live as long as their table does. */
typedef struct {
  erg_arena arena;
  lua_State *L;
  int blocks; /* the stack index of the table that keeps the blocks alive */
} erg_lua_arena;

/* Pushes a new table and returns an arena over it. To keep the blocks after the call, store the
 * table in a user value of the object that points into them. */
erg_lua_arena erg_push_arena(lua_State *L);

/* An arena over the table at `index`, which came from erg_push_arena. */
erg_lua_arena erg_arena_at(lua_State *L, int index);

#endif
