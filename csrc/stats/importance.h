/* Averages of independent draws, with or without importance weights. */
#ifndef ERG_STATS_IMPORTANCE_H
#define ERG_STATS_IMPORTANCE_H

#include "base/arena.h"

typedef struct {
  double ess; /* 1 over the sum of the squared weights */
  /* The shape of a generalised Pareto fitted to the largest weights: -inf if those are all equal,
   * +inf if they are too few to fit. */
  double pareto_k;
} erg_weight_quality;

/* Replaces log weights, each finite or -inf, by weights that sum to 1. If all are -inf, `ess` is 0
 * and they are left alone. */
erg_weight_quality erg_importance_weights(erg_arena *arena, double *weights, size_t count);

typedef struct {
  double mean, se;
} erg_estimate;

/* `weights` sum to 1, or are nullptr for equal ones. Overwrites the values: two or more, all
 * finite.
 */
erg_estimate erg_estimate_mean(double *values, const double *weights, size_t count);

#endif
