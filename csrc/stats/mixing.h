/* How fast short pilot chains forget, in any units and with any tails. */
#ifndef ERG_STATS_MIXING_H
#define ERG_STATS_MIXING_H

#include <stddef.h>

/* The lag-1 autocorrelation of ranks within each of `count` short chains, which lie end to end,
 * averaged over the chains that vary. NaN if none does. */
double erg_rank_autocorrelation(const double *chains, size_t count, size_t length);

#endif
