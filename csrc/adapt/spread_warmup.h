/* Warm-up for kernels that step along a spread: it learns their covariance and scale. */
#ifndef ERG_ADAPT_SPREAD_WARMUP_H
#define ERG_ADAPT_SPREAD_WARMUP_H

#include "adapt/adapter.h"
#include "kernel/spread.h"

/* In more dimensions than this, a covariance takes too long to learn: only variances are. */
enum { ERG_SPREAD_MOST_DENSE = 300 };

erg_adapter *erg_metropolis_warmup_new(erg_arena *arena, erg_spread *spread,
                                       const erg_warmup_plan *plan);
erg_adapter *erg_slice_warmup_new(erg_arena *arena, erg_spread *spread,
                                  const erg_warmup_plan *plan);

#endif
