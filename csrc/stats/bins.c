#include "stats/bins.h"

#include <gsl/gsl_cdf.h>

/* Evenly spaced normal deviates put many cuts in the tails, where a wrong spread shows. */
static void place_cuts(erg_bins *bins, const double *sorted, size_t present) {
  constexpr double widest_deviate = 3.1;
  for (size_t i = 0; i < ERG_CUTS && present > 0; i++) {
    double deviate = widest_deviate * (2.0 * (double)i / (ERG_CUTS - 1) - 1);
    bins->cuts[i] = sorted[(size_t)(gsl_cdf_ugaussian_P(deviate) * (double)present)];
  }
  bins->cuts[ERG_CUTS] = INFINITY;
}

static void measure_spread(erg_bins *bins, const double *sorted, size_t count) {
  while (count > 0 && isinf(sorted[count - 1]))
    count--;
  for (; count > 0 && isinf(sorted[0]); count--)
    sorted++;
  if (count == 0)
    return;
  constexpr double normal_width = 3.29; /* from the 5% point to the 95% point */
  double width = sorted[count - 1 - count / 20] - sorted[count / 20];
  if (width == 0)
    width = sorted[count - 1] - sorted[0];
  bins->centre = sorted[count / 2];
  bins->spread = isnormal(width) ? width / normal_width : 0;
}

void erg_bins_fit(erg_bins *bins, const double *sorted, size_t count) {
  *bins = (erg_bins){};
  size_t present = count;
  while (present > 0 && isnan(sorted[present - 1]))
    present--;
  place_cuts(bins, sorted, present);
  measure_spread(bins, sorted, present);

  size_t inside[ERG_BINS] = {}, below = 0;
  for (size_t i = 0; i < count; i++)
    inside[erg_bin_of(bins, sorted[i])]++;
  for (size_t bin = 0; bin < ERG_BINS; bin++) {
    double middle = ((double)below + (double)(inside[bin] + 1) / 2) / (double)(present + 1);
    double rank = bin == ERG_ABSENT ? 0.5 : middle;
    bins->rank[bin] = (float)rank;
    bins->deviate[bin] = erg_exact_score(gsl_cdf_ugaussian_Pinv(rank));
    bins->seen[bin] = inside[bin] > 0;
    below += inside[bin];
  }
}
