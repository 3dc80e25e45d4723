/* An engine is a chain as a Lua userdata, with the streams that its closures draw from. */
#ifndef ERG_BIND_CHAIN_ENGINE_H
#define ERG_BIND_CHAIN_ENGINE_H

#include "bind/chain/shape.h"
#include "bind/streams.h"
#include "chain/chain.h"

#define ERG_ENGINE "ergodic.engine"

typedef struct {
  erg_chain chain;
  erg_context *context;
  const erg_shape *shape; /* nullptr if the chain has no flat state */
  erg_kernel *nuts;       /* set if NUTS is the whole move */
  size_t nuts_dim;
  bool thread_safe;
  erg_streams streams; /* as the last whole step left them */
  /* Derived values have streams of their own, so they never disturb the chain. */
  erg_streams derived_streams;
  size_t derived_rows; /* how many of the draws have them */
} erg_engine;

/* The engine, with any step that an error cut short undone. */
erg_engine *erg_check_engine(lua_State *L, int index);

#endif
