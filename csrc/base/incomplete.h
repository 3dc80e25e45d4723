/* The regularised incomplete gamma and beta functions, with full relative accuracy in both tails
 * and bounded work at any shape. GSL's return NaN or lose their digits at large shapes.
 *
 * Arguments come with their logs, which stay exact where the numbers underflow. A "front" is
 * x^a e^-x / Gamma(a) or x^a (1 - x)^b / B(a, b): the density of log x, or of logit x. */
#ifndef ERG_BASE_INCOMPLETE_H
#define ERG_BASE_INCOMPLETE_H

#include <math.h>

/* From this shape up, a front is written around its mode, so that no large terms cancel. */
constexpr double ERG_LARGE_SHAPE = 100.0;

typedef struct {
  double x, log_x;
} erg_magnitude;

static inline erg_magnitude erg_magnitude_of(double x) {
  return (erg_magnitude){x, log(x)};
}

static inline erg_magnitude erg_product_of(double a, double b) {
  return (erg_magnitude){a * b, isnormal(a * b) ? log(a * b) : log(a) + log(b)};
}

static inline erg_magnitude erg_quotient_of(double a, double b) {
  return (erg_magnitude){a / b, isnormal(a / b) ? log(a / b) : log(a) - log(b)};
}

/* x + y = 1. */
typedef struct {
  double x, y, log_x, log_y;
} erg_split;

erg_split erg_split_of(double x);
erg_split erg_split_from_logit(double logit);

typedef struct {
  double a;
  double constant; /* erg_gamma_constant(a) */
} erg_gamma_shape;

double erg_gamma_constant(double a);
erg_gamma_shape erg_gamma_shape_of(double a);
double erg_gamma_log_front(erg_gamma_shape shape, erg_magnitude at);

/* P(a, x), or if `upper` Q(a, x). */
double erg_gamma_tail(erg_gamma_shape shape, erg_magnitude at, bool upper);

/* The log of the x at which erg_gamma_tail is `probability`, for 0 < probability <= 1/2. */
double erg_gamma_log_quantile(erg_gamma_shape shape, double probability, bool upper);

typedef struct {
  double a, b;
  double constant; /* erg_beta_constant(a, b) */
} erg_beta_shape;

double erg_beta_constant(double a, double b);
erg_beta_shape erg_beta_shape_of(double a, double b);
double erg_beta_log_front(erg_beta_shape shape, erg_split at);

/* I_x(a, b), or if `upper` its complement. */
double erg_beta_tail(erg_beta_shape shape, erg_split at, bool upper);

/* The logit of the x at which erg_beta_tail is `probability`, for 0 < probability < 1. The search
 * starts from the logit `guess`. */
double erg_beta_logit_quantile(erg_beta_shape shape, double probability, bool upper, double guess);

#endif
