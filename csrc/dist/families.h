/* The families, and the parts of them that other families are built from. */
#ifndef ERG_DIST_FAMILIES_H
#define ERG_DIST_FAMILIES_H

#include <float.h>

#include "base/incomplete.h"
#include "base/special.h"
#include "dist/family.h"
#include "dist/loops.h"

extern const erg_family erg_normal, erg_lognormal, erg_cauchy, erg_logistic, erg_laplace,
    erg_truncated_normal, erg_uniform, erg_integer, erg_exponential, erg_weibull, erg_gamma,
    erg_inverse_gamma, erg_chisq, erg_beta, erg_student_t, erg_poisson, erg_poisson_log,
    erg_bernoulli, erg_bernoulli_logit, erg_binomial, erg_binomial_logit, erg_negative_binomial,
    erg_geometric;

static inline double erg_normal_constant(double sd) {
  return -log(sd) - ERG_LOG_SQRT_2PI;
}

static inline double erg_normal_logpdf(double x, double mean, double sd, double constant) {
  double z = (x - mean) / sd;
  return constant - 0.5 * z * z;
}

/* Gamma draws of a shape below this may underflow, so they are made as logs. */
constexpr double ERG_UNDERFLOWING_SHAPE = 0.1;

/* Half of a positive number, never rounded to 0. */
static inline double erg_half(double x) {
  return x > DBL_TRUE_MIN ? 0.5 * x : x;
}

/* scale * exp(x), also where exp(x) alone is out of range. */
static inline double erg_scaled_exp(double scale, double x) {
  bool in_range = fabs(x) < 700;
  return (in_range ? scale : 1) * exp(in_range ? x : log(scale) + x);
}

/* A gamma draw of rate 1. Small shapes underflow to 0. */
double erg_draw_gamma(erg_stream *stream, double shape);

/* `factor` times the log of a gamma draw. It is finite if factor <= shape. */
double erg_draw_log_gamma(erg_stream *stream, double shape, double factor);

/* A search tries this many counts at a time, since the branch that ends it is unpredictable. */
enum { ERG_SEARCH_STRIDE = 8 };

double erg_draw_poisson(erg_stream *stream, double mean);

/* q is 1 - p, given apart to keep its digits. */
double erg_draw_binomial(erg_stream *stream, double size, double p, double q);

double erg_poisson_logpdf(double k, erg_magnitude mean);

/* erg_law_quantile for a discrete law. */
double erg_invert_discrete(const erg_law *law, double probability, bool upper);

/* Near the quantile of a count with these moments. */
double erg_guess_count(double mean, double sd, double skewness, double probability, bool upper);

#endif
