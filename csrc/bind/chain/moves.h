/* Building a chain's moves from their description, which sampling/plan.lua writes. */
#ifndef ERG_BIND_CHAIN_MOVES_H
#define ERG_BIND_CHAIN_MOVES_H

#include "base/draws.h"
#include "bind/chain/shape.h"
#include "bind/context.h"
#include "bind/memory.h"
#include "chain/move.h"

typedef struct {
  lua_State *L;
  erg_context *context;
  erg_lua_arena *memory;
  int data_box; /* the stack index of { data } */
  const erg_shape *shape;
  erg_target *density;
  const erg_draws *prior; /* constrained draws, or nullptr */
  size_t warmup;
  erg_kernel *nuts; /* the last one built */
  bool calls_lua;   /* some move does, whatever the density */
} erg_move_builder;

/* Each takes the stack index of a description. */
erg_move *erg_build_move(erg_move_builder *builder, int plan);

/* One of the built-in kernels. */
erg_move *erg_build_kernel_move(erg_move_builder *builder, int plan, const char *name);

/* A user's function from state to state. */
erg_move *erg_build_function_move(erg_move_builder *builder, int plan);
/* Metropolis-Hastings with a user's proposal. */
erg_move *erg_build_proposal_move(erg_move_builder *builder, int plan);
/* A function that holds the state itself, and returns what to keep when it is told to. */
erg_move *erg_build_opaque_move(erg_move_builder *builder, int plan);

#endif
