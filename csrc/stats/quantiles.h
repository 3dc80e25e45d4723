/* Quantiles and intervals of sorted values. `count` is at least 1. */
#ifndef ERG_STATS_QUANTILES_H
#define ERG_STATS_QUANTILES_H

#include <stddef.h>

/* Where the quantile lies among `count` sorted values, counting from 0. */
double erg_quantile_position(size_t count, double probability);

/* Linear between order statistics: R's type 7. */
double erg_sorted_quantile(const double *sorted, size_t count, double probability);

/* The same with a positive weight for each value. Equal weights give erg_sorted_quantile. */
double erg_weighted_quantile(const double *sorted, const double *weights, size_t count,
                             double probability);

/* The start of the narrowest run of `span` values. */
size_t erg_narrowest_run(const double *sorted, size_t count, size_t span);

#endif
