/* The Kolmogorov-Smirnov distance between a sample and a cdf.
 *
 * A draw stands for every real number that could have been rounded to it, and the distance is the
 * least that those numbers allow. So draws that underflow to 0 or round to 1 raise no alarm, and a
 * cdf may have jumps. */
#ifndef ERG_STATS_KS_ONE_H
#define ERG_STATS_KS_ONE_H

#include <stddef.h>

typedef struct {
  double (*at)(void *closure, double x);
  void *closure;
} erg_cdf;

typedef struct {
  enum {
    ERG_KS_MEASURED,
    ERG_KS_IMPOSSIBLE, /* the cdf leaves no probability at or beyond the draw `x` */
    ERG_KS_NOT_A_PROBABILITY,
    ERG_KS_DECREASING,
  } finding;
  double distance;
  double x;        /* where the distance is reached, or where the fault is */
  double expected; /* the cdf there */
  double observed; /* the share of draws below there */
} erg_ks_result;

/* `sorted` holds at least one value and no NaN. The cdf is called about 5 sqrt(count) times. */
erg_ks_result erg_ks_distance(const double *sorted, size_t count, erg_cdf cdf);

#endif
