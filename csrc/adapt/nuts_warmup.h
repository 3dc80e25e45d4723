/* Warm-up for NUTS: the start, the metric and the step size. */
#ifndef ERG_ADAPT_NUTS_WARMUP_H
#define ERG_ADAPT_NUTS_WARMUP_H

#include "adapt/adapter.h"
#include "kernel/nuts.h"

/* `kernel` came from erg_nuts_new. Prior draws are not used. */
erg_adapter *erg_nuts_warmup_new(erg_arena *arena, erg_kernel *kernel, const erg_warmup_plan *plan);

size_t erg_nuts_default_warmup(size_t dim);

#endif
