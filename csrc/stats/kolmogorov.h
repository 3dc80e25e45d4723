/* The distribution of the one-sample Kolmogorov-Smirnov distance. */
#ifndef ERG_STATS_KOLMOGOROV_H
#define ERG_STATS_KOLMOGOROV_H

#include <stddef.h>

/* P(D >= distance) for `count` independent draws from a continuous distribution. */
double erg_kolmogorov_tail(size_t count, double distance);

#endif
