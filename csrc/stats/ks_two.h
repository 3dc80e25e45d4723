/* The two-sample Kolmogorov-Smirnov test, for samples of n and m values. Distances are multiplied
 * by n m, which makes them whole numbers. */
#ifndef ERG_STATS_KS_TWO_H
#define ERG_STATS_KS_TWO_H

#include <stdint.h>

#include "base/arena.h"

/* The largest gap between the distribution functions of two sorted samples of n values each.
 * Equal values, and NaNs, are passed together, which can only shorten the gap: so the p-value
 * below stays valid with ties. */
int64_t erg_ks_two_distance(const double *first, const double *second, int64_t n);

/* The exact chance of at least this distance between samples of one continuous distribution. */
double erg_ks_two_p_value(int64_t distance, int64_t n, int64_t m, erg_arena *arena);

#endif
