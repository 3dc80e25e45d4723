/* What the incomplete gamma and beta functions share. */
#ifndef ERG_BASE_EXPANSION_H
#define ERG_BASE_EXPANSION_H

#include <math.h>

#include "base/special.h"

/* Below this shape, nearly all the mass is near 0 and 1 minus the lower tail has few digits. */
constexpr double ERG_TINY_SHAPE = 1e-3;

/* Series and fractions stop when a term changes them by less than this. */
constexpr double ERG_CONVERGED = 1e-14;

/* No double has a log beyond this, even squared and divided by another. */
constexpr double ERG_LOG_RANGE = 2300.0;

/* m - a - a log(m / a), where m = a + excess = scale * x. */
static inline double erg_deviance(double a, double excess, double scale, double log_x) {
  double relative = excess / a;
  if (relative > -0.5 && isfinite(relative))
    return -a * erg_log1pmx(relative);
  return excess - a * (log(scale / a) + log_x);
}

/* log Gamma(x + a) - log Gamma(x) for x >= 1 and a tiny, by Gauss's two-point rule. */
static inline double erg_lgamma_step(double x, double a) {
  const double node = 0.21132486540518712;
  return 0.5 * a * (erg_digamma(x + a * node) + erg_digamma(x + a * (1 - node)));
}

/* Either tail at a tiny shape. The lower one is exp(log_lead) (1 + a (c_1 / (a + 1) + c_2 / (a + 2)
 * + ...)), where c_n = c_(n-1) (u - v / n). */
static inline double erg_tiny_shape_tail(double a, double log_lead, double u, double v,
                                         bool upper) {
  double term = 1;
  double sum = 0;
  for (int n = 1; fabs(term) > ERG_CONVERGED * fabs(sum); n++) {
    term *= u - v / n;
    sum += term / (a + n);
  }
  double log_lower = fmin(log_lead + log1p(a * sum), 0);
  return upper ? -expm1(log_lower) : exp(log_lower);
}

/* A continued fraction b_0 + a_1 / (b_1 + a_2 / (b_2 + ...)), summed by Steed's method. */
typedef struct {
  double value, change, ratio;
} erg_fraction;

static inline erg_fraction erg_fraction_start(double b0, double a1, double b1) {
  return (erg_fraction){b0 + a1 / b1, a1 / b1, 1 / b1};
}

static inline void erg_fraction_extend(erg_fraction *fraction, double a, double b) {
  double carried = a * fraction->ratio;
  fraction->ratio = 1 / (b + carried);
  fraction->change *= -carried * fraction->ratio;
  fraction->value += fraction->change;
}

/* Also true on NaN. */
static inline bool erg_fraction_done(const erg_fraction *fraction) {
  return !(fabs(fraction->change) > ERG_CONVERGED * fabs(fraction->value));
}

#endif
