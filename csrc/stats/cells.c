/* Pearson's statistic is only nearly chi-square, and far from it in the tail when cells are small.
 * This one is exactly chi-square. Given the counts before it, a cell's count is binomial; its
 * randomised cdf value is uniform and independent of the others; so the squares of their normal
 * scores add up to a chi-square, which tends to Pearson's as the counts grow.
 *
 * Two more tests share the level with it: each cell's exact tail sees a rare value that is too
 * common, and the cumulative shares see a small shift across many cells. */
#include "stats/cells.h"

#include <math.h>

#include "base/incomplete.h"
#include "stats/binomial_tails.h"

constexpr double CHI_SQUARE_SHARE = 0.8;
constexpr double OTHER_SHARE = 0.1;

/* Smaller cells would add more randomisation than evidence, so neighbours are pooled. */
constexpr double LEAST_EXPECTED = 2.0;

/* `after[i]` is the probability of the cells after i. */
static double test_pools(const erg_cells *cells, const double *after, erg_stream *stream,
                         erg_cells_result *result) {
  double least = LEAST_EXPECTED / cells->total;
  double left = cells->total;
  double weight = 0;
  double count = 0;
  for (size_t i = 0; i < cells->size && after[i] >= least; i++) {
    weight += cells->probability[i];
    count += cells->count[i];
    if (weight < least)
      continue;
    double score = erg_binomial_score(count, left, log(weight / after[i]), stream);
    result->chi_square += score * score;
    result->freedom++;
    left -= count;
    weight = count = 0;
  }
  if (result->freedom == 0)
    return 1;
  return erg_gamma_tail(erg_gamma_shape_of((double)result->freedom / 2),
                        erg_magnitude_of(result->chi_square / 2), true);
}

static double test_each_cell(const erg_cells *cells, const double *after,
                             erg_cells_result *result) {
  double smallest = INFINITY;
  double possible = 0;
  double before = 0;
  for (size_t i = 0; i < cells->size; i++) {
    double weight = cells->probability[i];
    if (weight == 0)
      continue;
    double log_odds = log(weight / (before + after[i]));
    double p_value = erg_binomial_p_value(cells->count[i], cells->total, log_odds);
    if (p_value < smallest) {
      smallest = p_value;
      result->worst = i;
    }
    before += weight;
    possible++;
  }
  return smallest * possible;
}

/* The Dvoretzky-Kiefer-Wolfowitz inequality. */
static double test_cumulative(const erg_cells *cells, erg_cells_result *result) {
  double excess = 0;
  for (size_t i = 0; i < cells->size; i++) {
    excess += cells->count[i] / cells->total - cells->probability[i];
    if (fabs(excess) > fabs(result->excess)) {
      result->excess = excess;
      result->cut = i;
    }
  }
  return 2 * exp(-2 * cells->total * result->excess * result->excess);
}

erg_cells_result erg_test_cells(const erg_cells *cells, erg_stream *stream, erg_arena *arena) {
  double *after = ERG_NEW(arena, double, cells->size);
  for (size_t i = cells->size - 1; i > 0; i--)
    after[i - 1] = after[i] + cells->probability[i];

  erg_cells_result result = {};
  double pooled = test_pools(cells, after, stream, &result);
  double other = fmin(test_each_cell(cells, after, &result), test_cumulative(cells, &result));
  result.p_value = fmin(1, fmin(pooled / CHI_SQUARE_SHARE, other / OTHER_SHARE));
  arena->release(arena, after);
  return result;
}
