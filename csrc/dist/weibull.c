/* The exponential and Weibull families, whose tails follow from a cumulative hazard. */
#include "dist/families.h"

static double tail_of_hazard(double hazard, bool upper) {
  static const double expm1_series[ERG_SERIES_TERMS] = {1,         1.0 / 2,   1.0 / 6,   1.0 / 24,
                                                        1.0 / 120, 1.0 / 720, 1.0 / 5040};
  double above = exp(-hazard);
  double below = hazard < 0.02 ? hazard * erg_series_at(expm1_series, -hazard) : 1 - above;
  return upper ? above : below;
}

static double hazard_of_tail(double probability, bool upper) {
  return upper ? -log(probability) : -erg_log1p(-probability);
}

static double exponential_draw(erg_stream *stream, const double *p) {
  return erg_stream_exponential(stream) / p[0];
}

static double exponential_constant(const double *p) {
  return log(p[0]);
}

static double exponential_logpdf(const erg_law *law, double x) {
  return law->constant - law->p[0] * x;
}

ERG_DEFINE_LOGPDFS(exponential_logpdfs, exponential_logpdf)

static double exponential_tail(const erg_law *law, double x, bool upper) {
  return tail_of_hazard(law->p[0] * x, upper);
}

static double exponential_inverse(const erg_law *law, double probability, bool upper) {
  return hazard_of_tail(probability, upper) / law->p[0];
}

ERG_DEFINE_TAILS(exponential_tails, exponential_tail)
ERG_DEFINE_QUANTILES(exponential_quantiles, exponential_inverse)

const erg_family erg_exponential = {
    .name = "exponential",
    .parameters = {{"rate", &erg_positive}},
    .count = 1,
    .support = ERG_FROM_ZERO,
    .draw = exponential_draw,
    .constant = exponential_constant,
    .logpdf = exponential_logpdf,
    .tail = exponential_tail,
    .inverse = exponential_inverse,
    .logpdfs = exponential_logpdfs,
    .tails = exponential_tails,
    .quantiles = exponential_quantiles,
};

static double weibull_at_hazard(const double *p, double hazard) {
  return erg_scaled_exp(p[1], log(hazard) / p[0]);
}

static double weibull_draw(erg_stream *stream, const double *p) {
  return weibull_at_hazard(p, erg_stream_exponential(stream));
}

static double weibull_constant(const double *p) {
  return erg_quotient_of(p[0], p[1]).log_x;
}

static double weibull_logpdf(const erg_law *law, double x) {
  double shape = law->p[0];
  double log_z = erg_quotient_of(x, law->p[1]).log_x;
  double hazard = exp(shape * log_z);
  return isinf(hazard) ? -INFINITY : law->constant + erg_weighted_log(shape - 1, log_z) - hazard;
}

ERG_DEFINE_LOGPDFS(weibull_logpdfs, weibull_logpdf)

static double weibull_tail(const erg_law *law, double x, bool upper) {
  return tail_of_hazard(exp(law->p[0] * erg_quotient_of(x, law->p[1]).log_x), upper);
}

static double weibull_inverse(const erg_law *law, double probability, bool upper) {
  return weibull_at_hazard(law->p, hazard_of_tail(probability, upper));
}

ERG_DEFINE_TAILS(weibull_tails, weibull_tail)
ERG_DEFINE_QUANTILES(weibull_quantiles, weibull_inverse)

const erg_family erg_weibull = {
    .name = "weibull",
    .parameters = {{"shape", &erg_positive}, {"scale", &erg_positive}},
    .count = 2,
    .support = ERG_FROM_ZERO,
    .draw = weibull_draw,
    .constant = weibull_constant,
    .logpdf = weibull_logpdf,
    .tail = weibull_tail,
    .inverse = weibull_inverse,
    .logpdfs = weibull_logpdfs,
    .tails = weibull_tails,
    .quantiles = weibull_quantiles,
};
