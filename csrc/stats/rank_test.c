#include "stats/rank_test.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "stats/binomial_tails.h"

size_t erg_rank_of_first(const double *values, size_t count, erg_stream *stream) {
  double own = values[0];
  size_t below = 0, tied = 0;
  for (size_t i = 1; i < count; i++) {
    double other = values[i];
    below += other < own || (isnan(own) && !isnan(other));
    tied += other == own || (isnan(own) && isnan(other));
  }
  return below + (tied ? erg_stream_below(stream, tied + 1) : 0);
}

/* Given the cells before it, each count is binomial. Its randomised tail is uniform, so the normal
 * deviates of the tails are independent and their squares add up to an exact chi-square. For
 * large counts that sum is Pearson's statistic. */
double erg_uniform_ranks_p_value(const unsigned *counts, size_t cells, erg_stream *stream) {
  unsigned left = 0;
  for (size_t cell = 0; cell < cells; cell++)
    left += counts[cell];
  double squares = 0;
  for (size_t cell = 0; cell + 1 < cells; cell++) {
    double deviate =
        erg_binomial_score(counts[cell], left, -log((double)(cells - cell - 1)), stream);
    squares += deviate * deviate;
    left -= counts[cell];
  }
  return gsl_cdf_chisq_Q(squares, (double)(cells - 1));
}
