#include "stats/importance.h"

#include <math.h>
#include <string.h>

#include "base/elementwise.h"
#include "base/linalg.h"
#include "base/sort.h"
#include "stats/moments.h"

enum { LEAST_TAIL = 5 };

/* Weights this close differ only by rounding in their logs. */
constexpr double SAME_WEIGHT = 1e-9;

/* The likeliest shape, given theta = -shape / scale. */
static double shape_given(double theta, const double *excess, size_t count, double *work) {
  erg_shift_and_scale(count, memcpy(work, excess, count * sizeof *work), 0, -theta);
  erg_log1p_each(count, work);
  return erg_sum(count, work) / (double)count;
}

/* Zhang and Stephens's estimate from sorted positive values, drawn towards 1/2 by a prior worth ten
 * values, as in Pareto smoothed importance sampling. */
static double fit_pareto_shape(const double *excess, size_t count, double *work) {
  int points = 30 + (int)sqrt((double)count);
  double quartile = excess[(count + 2) / 4 - 1];
  double best = -INFINITY;
  double mass = 0;
  double moment = 0;
  for (int j = 0; j < points; j++) {
    double theta = 1 / excess[count - 1] + (1 - sqrt(points / (j + 0.5))) / (3 * quartile);
    double shape = shape_given(theta, excess, count, work);
    double loglik = (double)count * (log(-theta / shape) - shape - 1);
    if (!isfinite(loglik))
      continue;
    if (loglik > best) {
      mass *= exp(best - loglik);
      moment *= exp(best - loglik);
      best = loglik;
    }
    mass += exp(loglik - best);
    moment += exp(loglik - best) * theta;
  }
  double shape = shape_given(moment / mass, excess, count, work);
  return isnan(shape) ? INFINITY : (shape * (double)count + 5) / ((double)count + 10);
}

/* A weight that at least `wanted` of them reach: the least of as many blocks' largest. */
static double floor_of_largest(const double *weights, size_t count, size_t wanted) {
  size_t block = count / wanted;
  double least = INFINITY;
  for (size_t start = 0; start < wanted * block; start += block)
    least = fmin(least, erg_largest(block, weights + start));
  return least;
}

/* The `wanted` largest weights, ascending. */
static double *largest_weights(erg_arena *arena, const double *weights, size_t count,
                               size_t wanted) {
  double least = floor_of_largest(weights, count, wanted);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    kept += weights[i] >= least;
  double *sorted = ERG_NEW(arena, double, kept + 1);
  for (size_t i = 0, next = 0; i < count; i++) {
    sorted[next] = weights[i];
    next += weights[i] >= least; /* a branch would be unpredictable */
  }
  erg_sort(sorted, kept, ERG_NEW(arena, uint64_t, erg_sort_scratch(kept)));
  return sorted + (kept - wanted);
}

static double pareto_k(erg_arena *arena, const double *weights, size_t count) {
  size_t tail = (size_t)ceil(fmin((double)count / 5, 3 * sqrt((double)count)));
  if (tail < LEAST_TAIL)
    return INFINITY;
  double *top = largest_weights(arena, weights, count, tail + 1);
  double cutoff = top[0];
  size_t above = 0;
  for (size_t i = 1; i <= tail; i++)
    if (top[i] > cutoff * (1 + SAME_WEIGHT))
      top[above++] = top[i] - cutoff;
  if (above < LEAST_TAIL)
    return above == 0 ? -INFINITY : INFINITY;
  return fit_pareto_shape(top, above, ERG_NEW(arena, double, above));
}

erg_weight_quality erg_importance_weights(erg_arena *arena, double *weights, size_t count) {
  double most = erg_largest(count, weights);
  if (isinf(most))
    return (erg_weight_quality){0, INFINITY};
  erg_shift_and_scale(count, weights, most, 1);
  erg_exp_each(count, weights);
  double total = erg_sum(count, weights);
  double ess = total * total / erg_dot(count, weights, weights);
  erg_weight_quality quality = {ess, pareto_k(arena, weights, count)};
  erg_shift_and_scale(count, weights, 0, 1 / total);
  return quality;
}

erg_estimate erg_estimate_mean(double *values, const double *weights, size_t count) {
  double equal = 1 / (double)count;
  double mean = weights ? erg_centre_weighted(values, weights, count) : 0;
  for (size_t i = 0; weights && i < count; i++)
    values[i] *= weights[i];
  erg_units units = {};
  erg_standardize(values, count, &units);
  double spread = sqrt(erg_dot(count, values, values) / (1 - equal));
  return weights ? (erg_estimate){mean, spread * units.unit}
                 : (erg_estimate){units.mean * units.unit, spread * equal * units.unit};
}
