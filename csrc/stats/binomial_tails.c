#include "stats/binomial_tails.h"

#include <float.h>
#include <math.h>

#include "base/special.h"

/* P(X < count) / P(X = count), for a count at or below the mean, where the terms shrink. */
static double relative_lower_tail(double count, double trials, double odds_against) {
  double sum = 0;
  double term = 1;
  while (count > 0 && term > sum * DBL_EPSILON) {
    term *= count / (trials - count + 1) * odds_against;
    sum += term;
    count--;
  }
  return sum;
}

static erg_tails tails_below_mean(double count, double trials, double weight, double rest) {
  double log_mass = -erg_lbeta(count + 1, trials - count + 1) - log(trials + 1);
  if (count > 0)
    log_mass -= count * log1p(rest / weight);
  if (count < trials)
    log_mass -= (trials - count) * log1p(weight / rest);
  double at = exp(log_mass);
  double below = at > 0 ? at * relative_lower_tail(count, trials, rest / weight) : 0;
  return (erg_tails){below, at, fmax(0, 1 - below - at)};
}

erg_tails erg_binomial_tails(double count, double trials, double weight, double rest) {
  if (count * rest <= (trials - count) * weight)
    return tails_below_mean(count, trials, weight, rest);
  erg_tails failures = tails_below_mean(trials - count, trials, rest, weight);
  return (erg_tails){failures.above, failures.at, failures.below};
}

double erg_binomial_p_value(double count, double trials, double weight, double rest) {
  erg_tails tails = erg_binomial_tails(count, trials, weight, rest);
  return fmin(1, 2 * (tails.at + fmin(tails.below, tails.above)));
}
