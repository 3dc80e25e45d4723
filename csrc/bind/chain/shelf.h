/* Lua values that C code needs when it is called back, far from the stack frame that had them.
 * They sit on the stack of a Lua thread that never runs, which the collector traces as usual. */
#ifndef ERG_BIND_CHAIN_SHELF_H
#define ERG_BIND_CHAIN_SHELF_H

#include <lua.h>

typedef struct {
  lua_State *thread;
} erg_shelf;

/* Replaces the top `count` values, at most a dozen, by the thread that holds them. The caller must
 * keep that thread alive. */
static inline erg_shelf erg_shelve(lua_State *L, int count) {
  lua_State *thread = lua_newthread(L);
  lua_insert(L, -count - 1);
  lua_xmove(L, thread, count);
  return (erg_shelf){thread};
}

/* Pushes a copy of the value in `slot`, counted from 1. */
static inline void erg_push_shelved(lua_State *L, erg_shelf shelf, int slot) {
  lua_pushvalue(shelf.thread, slot);
  lua_xmove(shelf.thread, L, 1);
}

/* Pushes item `item` of the array in `slot`. */
static inline void erg_push_shelved_item(lua_State *L, erg_shelf shelf, int slot,
                                         lua_Integer item) {
  lua_rawgeti(shelf.thread, slot, item);
  lua_xmove(shelf.thread, L, 1);
}

#endif
