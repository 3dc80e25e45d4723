/* A search for a start tries absurd values, at which a model's own code may raise an error or loop
 * for ever, though no sampler would go there. */
#ifndef ERG_BIND_CHAIN_FORGIVING_H
#define ERG_BIND_CHAIN_FORGIVING_H

#include "bind/context.h"
#include "target/target.h"

/* Another target, with NaN where it raises the same error twice. An error that does not come again
 * is Ctrl-C or a host's hook, and is passed on. After many errors it is NaN everywhere. */
typedef struct {
  erg_target target;
  erg_target *inner;
  lua_State *L;
  erg_context *context;
  bool impatient; /* an evaluation that runs very long counts as an error, if no hook is set */
  size_t errors;
} erg_forgiving;

erg_forgiving erg_forgiving_of(lua_State *L, erg_target *inner, bool impatient);

#endif
