#include "bind/memory.h"

#include <lauxlib.h>
#include <stdint.h>
#include <string.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

static void *allocate(erg_arena *arena, size_t count, size_t size) {
  erg_lua_arena *owner = (erg_lua_arena *)arena;
  lua_State *L = owner->L;
  if (size != 0 && count > SIZE_MAX / 4 / size)
    luaL_error(L, "not enough memory");
  luaL_checkstack(L, 1, nullptr);
  unsigned char *raw = lua_newuserdatauv(L, count * size + ERG_ALIGNMENT, 0);
  unsigned char *block = raw + (0 - (uintptr_t)raw) % ERG_ALIGNMENT;
  lua_rawsetp(L, owner->blocks, block);
#ifdef __SANITIZE_ADDRESS__ /* or the padding would hide small overruns */
  ASAN_POISON_MEMORY_REGION(raw, count * size + ERG_ALIGNMENT);
  ASAN_UNPOISON_MEMORY_REGION(block, count * size);
#endif
  return memset(block, 0, count * size);
}

static void release(erg_arena *arena, void *block) {
  erg_lua_arena *owner = (erg_lua_arena *)arena;
  if (!block)
    return;
  luaL_checkstack(owner->L, 1, nullptr);
  lua_pushnil(owner->L);
  lua_rawsetp(owner->L, owner->blocks, block);
}

erg_lua_arena erg_arena_at(lua_State *L, int index) {
  return (erg_lua_arena){{allocate, release}, L, lua_absindex(L, index)};
}

erg_lua_arena erg_push_arena(lua_State *L) {
  luaL_checkstack(L, 1, nullptr);
  lua_newtable(L);
  return erg_arena_at(L, -1);
}
