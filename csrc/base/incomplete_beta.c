#include "base/expansion.h"
#include "base/incomplete.h"
#include "base/invert.h"

/* With both shapes above this, a corrected normal is right to 1e-10 near the mean, where the
 * continued fraction would take over 10,000 terms. */
constexpr double NORMAL_SHAPE = 1e10;

erg_split erg_split_of(double x) {
  return (erg_split){x, 1 - x, log(x), erg_log1p(-x)};
}

static erg_split mirrored(erg_split at) {
  return (erg_split){at.y, at.x, at.log_y, at.log_x};
}

erg_split erg_split_from_logit(double logit) {
  double odds = exp(-fabs(logit));
  double log_larger = -erg_log1p(odds);
  erg_split at = {odds / (1 + odds), 1 / (1 + odds), log_larger - fabs(logit), log_larger};
  return logit < 0 ? at : mirrored(at);
}

static bool has_small_shape(double a, double b) {
  return a < ERG_LARGE_SHAPE || b < ERG_LARGE_SHAPE;
}

double erg_beta_constant(double a, double b) {
  if (has_small_shape(a, b))
    return -erg_lbeta(a, b);
  return -0.5 * log(1 / a + 1 / b) - ERG_LOG_SQRT_2PI + erg_stirling_error(a + b) -
         erg_stirling_error(a) - erg_stirling_error(b);
}

erg_beta_shape erg_beta_shape_of(double a, double b) {
  return (erg_beta_shape){a, b, erg_beta_constant(a, b)};
}

/* a - (a + b) x: positive below the mean. */
static double shortfall(double a, double b, erg_split at) {
  return a * at.y - b * at.x;
}

static double deviance(double a, double b, erg_split at) {
  double gap = shortfall(a, b, at);
  double half = 0.5 * a + 0.5 * b;
  return erg_deviance(a, -gap, half, M_LN2 + at.log_x) +
         erg_deviance(b, gap, half, M_LN2 + at.log_y);
}

double erg_beta_log_front(erg_beta_shape shape, erg_split at) {
  if (has_small_shape(shape.a, shape.b))
    return shape.constant + shape.a * at.log_x + shape.b * at.log_y;
  return shape.constant - deviance(shape.a, shape.b, at);
}

/* I_x(a, b) over the front: the even part of the usual continued fraction, in a form that takes
 * no difference of large numbers. */
static double lower_fraction(double a, double b, erg_split at) {
  double gap = shortfall(a, b, at) + 1;
  double scaled_sum = a * at.x + b * at.x;
  double inverse = 1 / (a + 1);
  double first = a * inverse * gap;
  erg_fraction fraction = {};
  for (int m = 1; m == 1 || !erg_fraction_done(&fraction); m++) {
    double next_inverse = 1 / (a + (2 * m + 1));
    double shared = m * inverse * ((b - m) * at.x);
    double above = shared * ((a + (m - 1)) * inverse) * (scaled_sum + (m - 1) * at.x);
    double below = m + shared + (a + m) * next_inverse * (gap + m * (1 + at.y));
    if (m == 1)
      fraction = erg_fraction_start(first, above, below);
    else
      erg_fraction_extend(&fraction, above, below);
    inverse = next_inverse;
  }
  return 1 / fraction.value;
}

/* The same for a whole b, as a sum of b binomial masses, two at a time. Its steps do not wait for
 * one another's divisions, so a short sum is quicker than the fraction. */
static double lower_sum(double a, int b, erg_split at) {
  double odds = at.x / at.y;
  double term = 1;
  double sum = 1;
  for (int n = 1; n < b && term > 0.1 * ERG_CONVERGED * sum; n += 2) {
    double first = (b - n) * odds / ((a + n) * (a + n + 1));
    double second = (b - n - 1) * odds;
    sum += term * (first * (a + n + 1 + second));
    term *= first * second;
  }
  return sum / (a * at.y);
}

static double lower_ratio(double a, double b, erg_split at) {
  bool is_short_sum = b <= 100 && a < 1e15 && b == (int)b;
  return is_short_sum ? lower_sum(a, (int)b, at) : lower_fraction(a, b, at);
}

/* The signed root of the deviance, shifted by a sixth of the skewness. */
static double normal_score(double a, double b, erg_split at) {
  double root = copysign(sqrt(2 * deviance(a, b, at)), -shortfall(a, b, at));
  return root + (1 / a - 1 / b) / (3 * sqrt(1 / a + 1 / b));
}

/* For x below the point where the fraction for the other tail converges faster. */
static double tail_from_below(double a, double b, erg_split at, double front, bool upper) {
  if (a < ERG_TINY_SHAPE) {
    double log_lead = a * at.log_x + erg_lgamma_step(b + 1, a) - erg_lgamma_step(1, a);
    double log_share = -erg_log1p(a / b);
    return erg_tiny_shape_tail(a, log_lead + log_share, at.x, b * at.x, upper);
  }
  double below = front > 0 ? front * lower_ratio(a, b, at) : 0;
  return upper ? 1 - below : below;
}

static double tail_with_front(double a, double b, erg_split at, double front, bool upper) {
  if (a > NORMAL_SHAPE && b > NORMAL_SHAPE) {
    double z = normal_score(a, b, at);
    if (fabs(z) < 2)
      return erg_normal_cdf(upper ? -z : z);
  }
  if (shortfall(a, b, at) > at.x - at.y)
    return tail_from_below(a, b, at, front, upper);
  return tail_from_below(b, a, mirrored(at), front, !upper);
}

double erg_beta_tail(erg_beta_shape shape, erg_split at, bool upper) {
  return tail_with_front(shape.a, shape.b, at, exp(erg_beta_log_front(shape, at)), upper);
}

static erg_tail_point at_logit(const void *subject, double logit, bool upper) {
  const erg_beta_shape *shape = subject;
  erg_split at = erg_split_from_logit(logit);
  double front = exp(erg_beta_log_front(*shape, at));
  double tail = tail_with_front(shape->a, shape->b, at, front, upper);
  return (erg_tail_point){tail, front, shortfall(shape->a, shape->b, at)};
}

double erg_beta_logit_quantile(erg_beta_shape shape, double probability, bool upper, double guess) {
  erg_inversion problem = {at_logit, &shape, -ERG_LOG_RANGE, ERG_LOG_RANGE, guess};
  if (probability > 0.5)
    return erg_invert(problem, 1 - probability, !upper);
  return erg_invert(problem, probability, upper);
}
