#include "stats/quantiles.h"

#include <math.h>
#include <string.h>

#include "base/sort.h"

enum { BINS = 512 };

static double interpolate(double low, double high, double fraction) {
  return low == high || fraction == 0 ? low : (1 - fraction) * low + fraction * high;
}

double erg_quantile_position(size_t count, double probability) {
  return (count - 1) * probability;
}

double erg_sorted_quantile(const double *sorted, size_t count, double probability) {
  double position = erg_quantile_position(count, probability);
  size_t below = (size_t)position;
  if (below + 1 >= count)
    return sorted[count - 1];
  return interpolate(sorted[below], sorted[below + 1], position - below);
}

/* Equal bins from the least value to the greatest. */
typedef struct {
  double least, per_unit;
  uint32_t start[BINS + 1]; /* how many values lie in earlier bins */
  bool needed[BINS];
} histogram;

static int bin_of(const histogram *bins, double value) {
  return (int)((value - bins->least) * bins->per_unit);
}

/* Fails if the range is empty or infinite. */
static bool fill_bins(histogram *bins, const double *values, size_t count) {
  double least = values[0], most = values[0];
  for (size_t i = 1; i < count; i++) {
    least = values[i] < least ? values[i] : least;
    most = values[i] > most ? values[i] : most;
  }
  *bins = (histogram){.least = least, .per_unit = (BINS - 1) / (most - least)};
  if (!isnormal(bins->per_unit))
    return false;
  for (size_t i = 0; i < count; i++)
    bins->start[bin_of(bins, values[i]) + 1]++;
  for (int bin = 0; bin < BINS; bin++)
    bins->start[bin + 1] += bins->start[bin];
  return true;
}

void erg_sort_for_quantiles(double *values, size_t count, const double *probabilities,
                            size_t wanted, uint64_t *scratch) {
  histogram bins;
  if (wanted > BINS || !fill_bins(&bins, values, count)) {
    erg_sort(values, count, scratch);
    return;
  }
  for (size_t i = 0; i < wanted; i++) {
    size_t below = (size_t)erg_quantile_position(count, probabilities[i]);
    for (int bin = 0; bin < BINS && bins.start[bin] <= below + 1; bin++)
      bins.needed[bin] |= bins.start[bin + 1] > below;
  }
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (bins.needed[bin_of(&bins, values[i])])
      values[kept++] = values[i];
  erg_sort(values, kept, scratch);
  for (int bin = BINS; bin-- > 0;) {
    if (bins.needed[bin]) {
      size_t size = bins.start[bin + 1] - bins.start[bin];
      kept -= size;
      memmove(values + bins.start[bin], values + kept, size * sizeof *values);
    }
  }
}

/* Each value stands at the middle of its weight, and the probabilities 0 and 1 at the two ends. */
double erg_weighted_quantile(const double *sorted, const double *weights, size_t count,
                             double probability) {
  double total = 0;
  for (size_t i = 0; i + 1 < count; i++)
    total += weights[i] + weights[i + 1];
  double left = probability * total;
  for (size_t i = 0; i + 1 < count && probability < 1; i++) {
    double gap = weights[i] + weights[i + 1];
    if (left < gap)
      return interpolate(sorted[i], sorted[i + 1], left / gap);
    left -= gap;
  }
  return sorted[count - 1];
}

size_t erg_narrowest_run(const double *sorted, size_t count, size_t span) {
  size_t best = 0;
  for (size_t start = 1; start + span <= count; start++)
    if (sorted[start + span - 1] - sorted[start] < sorted[best + span - 1] - sorted[best])
      best = start;
  return best;
}
