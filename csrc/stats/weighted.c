#include "stats/weighted.h"

#include <math.h>

#include "base/linalg.h"
#include "base/sort.h"
#include "stats/moments.h"
#include "stats/quantiles.h"

struct erg_weigher {
  const double *weights;
  double *sorted, *sorted_weights;
  uint32_t *order;
  uint64_t *scratch;
  erg_summarizer *summarizer;
};

erg_weigher *erg_weigher_new(erg_arena *arena, const erg_chains *shape, const double *weights) {
  erg_weigher *work = ERG_NEW(arena, erg_weigher, 1);
  work->weights = weights;
  work->sorted = ERG_NEW(arena, double, shape->count);
  work->sorted_weights = ERG_NEW(arena, double, shape->count);
  work->order = ERG_NEW(arena, uint32_t, shape->count);
  work->scratch = ERG_NEW(arena, uint64_t, erg_sort_scratch(shape->count));
  work->summarizer = erg_summarizer_new(arena, shape);
  return work;
}

void erg_weighted_quantiles(erg_weigher *work, const erg_chains *chains,
                            const double *probabilities, double *quantiles, size_t count) {
  erg_argsort(chains->values, work->order, chains->count, work->scratch);
  size_t kept = 0;
  for (size_t i = 0; i < chains->count; i++) {
    work->sorted[kept] = chains->values[work->order[i]];
    work->sorted_weights[kept] = work->weights[work->order[i]];
    kept += work->sorted_weights[kept] > 0;
  }
  for (size_t i = 0; i < count && kept > 0; i++)
    quantiles[i] =
        erg_weighted_quantile(work->sorted, work->sorted_weights, kept, probabilities[i]);
}

erg_summary erg_weighted_moments(erg_weigher *work, erg_chains *chains) {
  double *x = chains->values;
  const double *weights = work->weights;
  size_t count = chains->count;
  double mean = erg_centre_weighted(x, weights, count);
  for (size_t i = 0; i < count; i++)
    x[i] *= sqrt(weights[i]);
  double unit = erg_rescale(x, count);
  if (isnan(unit))
    return (erg_summary){.mean = NAN, .sd = NAN, .mcse_mean = NAN};
  double sd = sqrt(erg_dot(count, x, x) / (1 - erg_dot(count, weights, weights)));
  /* To first order, the error of a self-normalised mean is the mean of n w (x - mean). */
  for (size_t i = 0; i < count; i++)
    x[i] *= count * sqrt(weights[i]);
  erg_summary summary = erg_summarize_mean(work->summarizer, chains);
  summary.mean = mean;
  summary.sd = sd * unit;
  summary.mcse_mean *= unit;
  return summary;
}
