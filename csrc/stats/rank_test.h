/* The rank test of Gandy and Scott (2020): is a statistic's rank along a chain uniform? */
#ifndef ERG_STATS_RANK_TEST_H
#define ERG_STATS_RANK_TEST_H

#include <stddef.h>

#include "base/stream.h"

/* The rank, from 0, of the first of `count` values. Values are compared
 * exactly, NaN is largest, and ties are broken at random. */
size_t erg_rank_of_first(const double *values, size_t count, erg_stream *stream);

/* A chi-square p-value for equally likely cells that is exactly uniform at any sample size. */
double erg_uniform_ranks_p_value(const unsigned *counts, size_t cells, erg_stream *stream);

#endif
