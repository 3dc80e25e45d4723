#include "stats/rank_test.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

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

/* P(X < count) + uniform P(X = count) for a binomial X, where `count` is at most the mean. */
static double randomised_lower_tail(unsigned count, unsigned trials, double p, double uniform) {
  double mass = gsl_ran_binomial_pdf(count, p, trials);
  double tail = uniform * mass;
  for (unsigned k = count; k > 0 && mass > tail * DBL_EPSILON; k--) {
    mass *= k * (1 - p) / ((trials - k + 1) * p);
    tail += mass;
  }
  return tail;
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
    double p = 1 / (double)(cells - cell), uniform = erg_stream_uniform(stream);
    double tail = counts[cell] <= left * p
                      ? randomised_lower_tail(counts[cell], left, p, uniform)
                      : randomised_lower_tail(left - counts[cell], left, 1 - p, uniform);
    double deviate = gsl_cdf_ugaussian_Pinv(fmin(fmax(tail, DBL_MIN), 1 - DBL_EPSILON));
    squares += deviate * deviate;
    left -= counts[cell];
  }
  return gsl_cdf_chisq_Q(squares, (double)(cells - 1));
}
