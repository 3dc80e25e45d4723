#include "stats/binomial_tails.h"

#include <float.h>
#include <gsl/gsl_cdf.h>

#include "base/incomplete.h"

/* P(X >= least), or if `complement` P(X < least). */
static double at_least(double least, double trials, erg_split success, bool complement) {
  if (least <= 0)
    return !complement;
  if (least > trials || success.x == 0)
    return complement;
  if (success.y == 0)
    return !complement;
  return erg_beta_tail(erg_beta_shape_of(least, trials - least + 1), success, complement);
}

double erg_binomial_tail(double count, double trials, double log_odds, double share) {
  erg_split success = erg_split_from_logit(log_odds);
  bool low = count <= trials * success.x;
  double beyond = at_least(low ? count : count + 1, trials, success, low);
  double including = at_least(low ? count + 1 : count, trials, success, low);
  return beyond + share * (including - beyond);
}

double erg_binomial_p_value(double count, double trials, double log_odds) {
  return fmin(1, 2 * erg_binomial_tail(count, trials, log_odds, 1));
}

double erg_binomial_score(double count, double trials, double log_odds, erg_stream *stream) {
  double tail = erg_binomial_tail(count, trials, log_odds, erg_stream_uniform(stream));
  return gsl_cdf_ugaussian_Pinv(fmin(fmax(tail, DBL_MIN), 1 - DBL_EPSILON));
}
