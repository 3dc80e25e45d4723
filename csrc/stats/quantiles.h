/* Quantiles and intervals of draws. `count` is at least 1. */
#ifndef ERG_STATS_QUANTILES_H
#define ERG_STATS_QUANTILES_H

#include <stddef.h>
#include <stdint.h>

/* Where the quantile lies among `count` sorted values, counting from 0. */
double erg_quantile_position(size_t count, double probability);

/* Linear between order statistics: R's type 7. */
double erg_sorted_quantile(const double *sorted, size_t count, double probability);

/* Puts in their sorted places only the values that these quantiles need, and loses others.
 * No value is NaN. `scratch` is as for erg_sort. */
void erg_sort_for_quantiles(double *values, size_t count, const double *probabilities,
                            size_t wanted, uint64_t *scratch);

/* A quantile with a positive weight for each value. Equal weights give erg_sorted_quantile. */
double erg_weighted_quantile(const double *sorted, const double *weights, size_t count,
                             double probability);

/* The start of the narrowest run of `span` values. */
size_t erg_narrowest_run(const double *sorted, size_t count, size_t span);

#endif
