/* A cdf never decreases, so its values at the ends of a run of sorted draws bound the distance
 * inside the run. Only runs that might beat the largest distance so far are bisected. */
#include "stats/ks_one.h"

#include <float.h>
#include <math.h>

/* How far a numerical cdf may stray outside [0, 1] or step back. */
constexpr double CDF_ERROR = 1e-6;

enum { MOST_RUNS = 4096 };

typedef struct {
  const double *sorted;
  double count;
  erg_cdf cdf;
  erg_ks_result result;
} search;

typedef struct {
  size_t index;
  double probability;
} point;

static double clamp_probability(double value) {
  return fmin(1, fmax(0, value));
}

/* The cdf at one end of the interval that `x` stands for: two doubles away, and never inside the
 * subnormal range, which some samplers flush to 0. `side` is -1 or 1. */
static double cdf_beside(const search *state, double x, double side) {
  double end = nextafter(nextafter(x, side * INFINITY), side * INFINITY);
  if (fabs(end) < DBL_MIN)
    end = x * side < 0 ? 0 : side * DBL_MIN;
  double value = state->cdf.at(state->cdf.closure, end);
  /* A formula that is NaN here has left the support. */
  return isnan(value) ? (side + 1) / 2 : clamp_probability(value);
}

static void record_fault(search *state, int finding, double x, double value) {
  if (state->result.finding == ERG_KS_MEASURED)
    state->result = (erg_ks_result){.finding = finding, .x = x, .expected = value};
}

/* Tries the gap between the cdf and `share`, which is above the cdf if `side` is 1. */
static void try_gap(search *state, double x, double probability, double share, double side) {
  erg_ks_result *best = &state->result;
  if (best->finding != ERG_KS_MEASURED || side * (share - probability) <= best->distance)
    return;
  probability = cdf_beside(state, x, side);
  double gap = side * (share - probability);
  if (gap > best->distance)
    *best = (erg_ks_result){ERG_KS_MEASURED, gap, x, probability, share};
}

static point visit(search *state, size_t index) {
  double x = state->sorted[index];
  double value = isinf(x) ? x > 0 : state->cdf.at(state->cdf.closure, x);
  if (!(value >= -CDF_ERROR && value <= 1 + CDF_ERROR))
    record_fault(state, ERG_KS_NOT_A_PROBABILITY, x, value);
  value = clamp_probability(value);
  try_gap(state, x, value, (double)(index + 1) / state->count, 1);
  try_gap(state, x, value, (double)index / state->count, -1);
  return (point){index, value};
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the run. */
static void bisect(search *state, point left, point right) {
  if (right.probability < left.probability - CDF_ERROR)
    record_fault(state, ERG_KS_DECREASING, state->sorted[right.index], right.probability);
  if (state->result.finding != ERG_KS_MEASURED || right.index - left.index < 2 ||
      state->sorted[left.index] == state->sorted[right.index])
    return;
  double most_above = (double)right.index / state->count - left.probability;
  double most_below = right.probability - (double)(left.index + 1) / state->count;
  if (fmax(most_above, most_below) <= state->result.distance)
    return;
  point middle = visit(state, left.index + (right.index - left.index) / 2);
  bisect(state, left, middle);
  bisect(state, middle, right);
}

/* `limit` is 0 for the smallest draw and 1 for the largest. */
static void check_extreme(search *state, point extreme, double limit) {
  double x = state->sorted[extreme.index];
  if (extreme.probability == limit && cdf_beside(state, x, 1 - 2 * limit) == limit)
    record_fault(state, ERG_KS_IMPOSSIBLE, x, limit);
}

erg_ks_result erg_ks_distance(const double *sorted, size_t count, erg_cdf cdf) {
  search state = {sorted, (double)count, cdf, {.x = sorted[0]}};
  size_t runs = (size_t)fmin(fmin(4 * sqrt((double)count), (double)count), MOST_RUNS);
  point ends[MOST_RUNS + 1];
  for (size_t run = 0; run <= runs; run++)
    ends[run] = visit(&state, (size_t)((double)(count - 1) * (double)run / (double)runs));
  for (size_t run = 0; run < runs; run++)
    bisect(&state, ends[run], ends[run + 1]);
  check_extreme(&state, ends[0], 0);
  check_extreme(&state, ends[runs], 1);
  return state.result;
}
