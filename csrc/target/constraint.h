/* Maps from unconstrained coordinates onto the values that a model sees. */
#ifndef ERG_TARGET_CONSTRAINT_H
#define ERG_TARGET_CONSTRAINT_H

#include <stddef.h>

typedef enum {
  ERG_REAL,
  ERG_ABOVE,
  ERG_BELOW,
  ERG_INTERVAL,
  ERG_ORDERED,
  ERG_SIMPLEX,
  ERG_DISCRETE
} erg_constraint;

/* A run of a state's values under one constraint. An end without a bound is infinite. */
typedef struct {
  erg_constraint constraint;
  size_t offset;
  size_t count;
  double lo;
  double hi;
} erg_block;

/* In each function `values` and `value_gradient` are the whole state's, while `x` and `gradient`
 * start at the block's own coordinates. */

size_t erg_block_dim(const erg_block *block);

/* Returns the log Jacobian, up to a constant, or -infinity if a value overflows. A value that
 * would round onto a bound is kept just inside it. */
double erg_constrain(const erg_block *block, const double *x, double *values);

/* Finite also for values that lie on a bound. */
void erg_unconstrain(const erg_block *block, const double *values, double *x);

/* The gradient in x of the log density plus `jacobian` (0 or 1) times the log Jacobian. */
void erg_pull_back(const erg_block *block, const double *x, const double *values,
                   const double *value_gradient, double jacobian, double *gradient);

/* Whether the values are finite and meet the constraint; `strictly` leaves out the bounds. */
bool erg_block_holds(const erg_block *block, const double *values, bool strictly);

#endif
