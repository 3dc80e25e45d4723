#include "stats/quantiles.h"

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
