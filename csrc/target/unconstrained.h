/* A density as kernels see it: a function of the unconstrained coordinates of some blocks, with
 * the state's other values held still. */
#ifndef ERG_TARGET_UNCONSTRAINED_H
#define ERG_TARGET_UNCONSTRAINED_H

#include "base/arena.h"
#include "base/pulse.h"
#include "target/constraint.h"
#include "target/target.h"

typedef struct {
  const erg_block *blocks;
  size_t count;
} erg_blocks;

size_t erg_blocks_dim(erg_blocks blocks);

/* Writes the blocks' values and leaves the others alone. Returns the log Jacobian. */
double erg_constrain_blocks(erg_blocks blocks, const double *x, double *values);
void erg_unconstrain_blocks(erg_blocks blocks, const double *values, double *x);

typedef struct {
  erg_target target;
  erg_target *density;
  erg_blocks blocks;
  double jacobian; /* 1 to count the Jacobian, 0 to leave it out */
  double *values;  /* the whole state at the last evaluation; the owner sets those held still */
  double *value_gradient;
  double *nudged;
  erg_pulse *pulse; /* ticks before each evaluation, unless it is nullptr */
  size_t evaluations;
  size_t invalid; /* evaluations that gave NaN or +infinity */
} erg_unconstrained;

/* A gradient may be asked for even if the density has none: it is then a finite difference. That
 * depends on the position alone, so a Hamiltonian kernel stays exact. */
erg_unconstrained erg_unconstrained_of(erg_arena *arena, erg_target *density, erg_blocks blocks);

#endif
