/* How a target travels through Lua: a userdata of this class starts with an erg_target, and its
 * user values keep alive whatever that points to. */
#ifndef ERG_BIND_TARGET_H
#define ERG_BIND_TARGET_H

#include <lauxlib.h>

#include "target/target.h"

#define ERG_TARGET "ergodic.target"

static inline erg_target *erg_check_target(lua_State *L, int index) {
  return luaL_checkudata(L, index, ERG_TARGET);
}

#endif
