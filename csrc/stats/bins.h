/* A statistic's distribution, as a pilot sample shows it.
 *
 * Everything downstream sees a value only through its bin, so units never matter. Each cut is a
 * bin of its own, which keeps the values of a discrete statistic apart. NaN means "absent". */
#ifndef ERG_STATS_BINS_H
#define ERG_STATS_BINS_H

#include <math.h>
#include <stddef.h>

/* Bin 2i lies below cut i and bin 2i + 1 is that cut. */
enum { ERG_CUTS = 63, ERG_ABSENT = 2 * (ERG_CUTS + 1), ERG_BINS = ERG_ABSENT + 1 };

typedef struct {
  double cuts[ERG_CUTS + 1];
  float rank[ERG_BINS];    /* the bin's middle, in (0, 1) */
  float deviate[ERG_BINS]; /* the normal deviate of that, rounded by erg_exact_score */
  bool seen[ERG_BINS];     /* in the pilot */
  double centre, spread;   /* robust; the spread is 0 if no two finite values differ */
} erg_bins;

/* `sorted` has any NaNs last. */
void erg_bins_fit(erg_bins *bins, const double *sorted, size_t count);

static inline unsigned erg_bin_of(const erg_bins *bins, double value) {
  unsigned below = 0;
  for (unsigned half = (ERG_CUTS + 1) / 2; half > 0; half /= 2)
    below += (bins->cuts[below + half - 1] < value) * half;
  return isnan(value) ? ERG_ABSENT : 2 * below + (bins->cuts[below] == value);
}

/* Keeps 36 bits of `magnitude`, and so drops rounding error: a correct kernel need not round as the
 * prior does. Unlike a tolerance, this is just another statistic, and so is always valid. */
static inline double erg_coarsen(double value, double magnitude) {
  int exponent = 0;
  frexp(magnitude, &exponent);
  return ldexp(rint(ldexp(value, 36 - exponent)), exponent - 36);
}

/* 1 for a rise, -1 for a fall, and 0 for a change so small that it may be rounding, as when a
 * rejected step returns exp(log(x)). Swapping the two values changes the sign and nothing else. */
static inline int erg_direction(const erg_bins *bins, double from, double to) {
  double size = fabs(from) < fabs(to) ? fabs(from) : fabs(to);
  double rounding = 1e-12 * size + 1e-10 * bins->spread, most = 1e-3 * bins->spread;
  double tolerance = rounding < most ? rounding : most;
  return (to - from > tolerance) - (from - to > tolerance);
}

/* Rounds to a multiple of 2^-10. Sums of such scores are exact, so rounding cannot bias a bet. */
static inline float erg_exact_score(double score) {
  return (float)(rint(score * 1024) / 1024);
}

#endif
