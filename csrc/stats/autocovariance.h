/* Sums of lagged products, from which autocorrelations and effective sizes follow. */
#ifndef ERG_STATS_AUTOCOVARIANCE_H
#define ERG_STATS_AUTOCOVARIANCE_H

#include "base/arena.h"

/* Chains of one length, one after another. */
typedef struct {
  double *values;
  size_t chains;
  size_t length;
} erg_series;

/* Starts with only its arena set, and grows as it is needed. */
typedef struct {
  erg_arena *arena;
  double *values;
  size_t capacity;
} erg_lag_scratch;

/* Sets sums[lag] to the sum of x[t] x[t + lag] over all chains, for first <= lag < end. `end` is
 * at most the chains' length. */
void erg_lagged_products(erg_series series, size_t first, size_t end, double *sums,
                         erg_lag_scratch *scratch);

#endif
