/* Lets a host's count hook, or Ctrl-C, stop work on a density that runs no Lua. */
#ifndef ERG_BIND_POLLED_H
#define ERG_BIND_POLLED_H

#include <lua.h>

#include "base/pulse.h"
#include "target/target.h"

/* Another target, whose evaluations are counted and may raise a hook's error. */
typedef struct {
  erg_target target;
  erg_target *inner;
  lua_State *L;
  erg_pulse pulse;
  size_t evaluations;
} erg_polled;

erg_polled erg_polled_of(lua_State *L, erg_target *inner);

#endif
