/* The number of failures before `size` successes, and before the first. */
#include <float.h>

#include "dist/families.h"

static const erg_domain success_chance = {DBL_TRUE_MIN, 1, false, "above 0 and at most 1"};

static double negative_binomial_draw(erg_stream *stream, const double *p) {
  if (p[1] == 1)
    return 0;
  return erg_draw_poisson(stream, erg_draw_gamma(stream, p[0]) * (1 - p[1]) / p[1]);
}

static erg_split negative_binomial_chance(const double *p) {
  return erg_split_of(p[1]);
}

static double negative_binomial_logpdf(const erg_law *law, double x) {
  double size = law->p[0];
  if (x == 0)
    return size * law->chance.log_x;
  return erg_beta_log_front(erg_beta_shape_of(size, x), law->chance) - log(x);
}

static double negative_binomial_tail(const erg_law *law, double x, bool upper) {
  return erg_beta_tail(erg_beta_shape_of(law->p[0], x + 1), law->chance, upper);
}

static double negative_binomial_inverse(const erg_law *law, double probability, bool upper) {
  double p = law->p[1];
  double failures = law->p[0] * (1 - p);
  double root = sqrt(failures);
  return erg_guess_count(failures / p, root / p, (2 - p) / root, probability, upper);
}

const erg_family erg_negative_binomial = {
    .name = "negative_binomial",
    .parameters = {{"size", &erg_positive}, {"p", &success_chance}},
    .count = 2,
    .support = ERG_FROM_ZERO,
    .discrete = true,
    .draw = negative_binomial_draw,
    .chance = negative_binomial_chance,
    .logpdf = negative_binomial_logpdf,
    .tail = negative_binomial_tail,
    .inverse = negative_binomial_inverse,
};

static double geometric_draw(erg_stream *stream, const double *p) {
  return floor(erg_stream_exponential(stream) / -erg_log1p(-p[0]));
}

static double geometric_constant(const double *p) {
  return erg_log1p(-p[0]);
}

static double geometric_logpdf(const erg_law *law, double x) {
  return log(law->p[0]) + erg_weighted_log(x, law->constant);
}

static double geometric_tail(const erg_law *law, double x, bool upper) {
  double log_above = (x + 1) * law->constant;
  return upper ? exp(log_above) : -expm1(log_above);
}

static double geometric_inverse(const erg_law *law, double probability, bool upper) {
  return (upper ? log(probability) : erg_log1p(-probability)) / law->constant - 0.5;
}

const erg_family erg_geometric = {
    .name = "geometric",
    .parameters = {{"p", &success_chance}},
    .count = 1,
    .support = ERG_FROM_ZERO,
    .discrete = true,
    .draw = geometric_draw,
    .constant = geometric_constant,
    .logpdf = geometric_logpdf,
    .tail = geometric_tail,
    .inverse = geometric_inverse,
    .inverts_quickly = true,
};
