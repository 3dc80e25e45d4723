/* Summaries of chains whose draws carry importance weights. */
#ifndef ERG_STATS_WEIGHTED_H
#define ERG_STATS_WEIGHTED_H

#include "stats/summary.h"

typedef struct erg_weigher erg_weigher;

/* Working memory for any chains with the lengths of these. The weights sum to 1, and are kept. */
erg_weigher *erg_weigher_new(erg_arena *arena, const erg_chains *shape, const double *weights);

void erg_weighted_quantiles(erg_weigher *work, const erg_chains *chains,
                            const double *probabilities, double *quantiles, size_t count);

/* Defines `mean`, `sd` and `mcse_mean`, which allows for both the weights and autocorrelation.
 * Overwrites the chains' values. */
erg_summary erg_weighted_moments(erg_weigher *work, erg_chains *chains);

#endif
