/* The Cauchy, logistic and Laplace families: symmetric, with a location and a scale. */
#include "base/special.h"
#include "dist/families.h"

static double log_scale(const double *p) {
  return log(p[1]);
}

/* The standard value whose lower tail is the tail that was asked for. */
static double standardise(const erg_law *law, double x, bool upper) {
  return (upper ? law->p[0] - x : x - law->p[0]) / law->p[1];
}

static double restore(const double *p, double z, bool upper) {
  return p[0] + p[1] * (upper ? -z : z);
}

/* The slope of a random point in the unit disc. */
static double cauchy_draw(erg_stream *stream, const double *p) {
  for (;;) {
    double across = erg_stream_uniform(stream);
    double up = 2 * erg_stream_uniform(stream) - 1;
    if (across * across + up * up < 1)
      return restore(p, up / across, false);
  }
}

static double cauchy_logpdf(const erg_law *law, double x) {
  double z = fabs(standardise(law, x, false));
  bool near = z < 1e150;
  double size = log(near ? M_PI * (1 + z * z) : fabs(x - law->p[0]));
  return near ? -law->constant - size : law->constant - log(M_PI) - 2 * size;
}

ERG_DEFINE_LOGPDFS(cauchy_logpdfs, cauchy_logpdf)

static double cauchy_tail(const erg_law *law, double x, bool upper) {
  double z = standardise(law, x, upper);
  return z < -1 ? atan(-1 / z) / M_PI : 0.5 + atan(z) / M_PI;
}

static double cauchy_inverse(const erg_law *law, double probability, bool upper) {
  double z = probability < 0.25 ? -1 / tan(M_PI * probability) : tan(M_PI * (probability - 0.5));
  return restore(law->p, z, upper);
}

const erg_family erg_cauchy = {
    .name = "cauchy",
    .parameters = {{"location", &erg_finite}, {"scale", &erg_positive}},
    .count = 2,
    .support = ERG_ON_LINE,
    .location = 1,
    .draw = cauchy_draw,
    .constant = log_scale,
    .logpdf = cauchy_logpdf,
    .tail = cauchy_tail,
    .inverse = cauchy_inverse,
    .inverts_quickly = true,
    .logpdfs = cauchy_logpdfs,
};

static double logistic_draw(erg_stream *stream, const double *p) {
  double uniform = erg_stream_uniform(stream);
  return restore(p, log(uniform / (1 - uniform)), false);
}

static double logistic_logpdf(const erg_law *law, double x) {
  double z = fabs(standardise(law, x, false));
  return -law->constant - z - 2 * log(1 + exp(-z));
}

ERG_DEFINE_LOGPDFS(logistic_logpdfs, logistic_logpdf)

static double logistic_tail(const erg_law *law, double x, bool upper) {
  return erg_inv_logit(standardise(law, x, upper));
}

static double logistic_inverse(const erg_law *law, double probability, bool upper) {
  return restore(law->p, erg_logit(probability), upper);
}

ERG_DEFINE_TAILS(logistic_tails, logistic_tail)
ERG_DEFINE_QUANTILES(logistic_quantiles, logistic_inverse)

const erg_family erg_logistic = {
    .name = "logistic",
    .parameters = {{"location", &erg_finite}, {"scale", &erg_positive}},
    .count = 2,
    .support = ERG_ON_LINE,
    .location = 1,
    .draw = logistic_draw,
    .constant = log_scale,
    .logpdf = logistic_logpdf,
    .tail = logistic_tail,
    .inverse = logistic_inverse,
    .logpdfs = logistic_logpdfs,
    .tails = logistic_tails,
    .quantiles = logistic_quantiles,
};

static double laplace_draw(erg_stream *stream, const double *p) {
  double signed_uniform = 2 * erg_stream_uniform(stream) - 1;
  return restore(p, copysign(log(fabs(signed_uniform)), signed_uniform), false);
}

static double laplace_logpdf(const erg_law *law, double x) {
  return -law->constant - M_LN2 - fabs(standardise(law, x, false));
}

ERG_DEFINE_LOGPDFS(laplace_logpdfs, laplace_logpdf)

static double laplace_tail(const erg_law *law, double x, bool upper) {
  double z = standardise(law, x, upper);
  double outside = 0.5 * exp(-fabs(z));
  return z < 0 ? outside : 1 - outside;
}

static double laplace_inverse(const erg_law *law, double probability, bool upper) {
  return restore(law->p, log(2 * probability), upper);
}

ERG_DEFINE_TAILS(laplace_tails, laplace_tail)
ERG_DEFINE_QUANTILES(laplace_quantiles, laplace_inverse)

const erg_family erg_laplace = {
    .name = "laplace",
    .parameters = {{"location", &erg_finite}, {"scale", &erg_positive}},
    .count = 2,
    .support = ERG_ON_LINE,
    .location = 1,
    .draw = laplace_draw,
    .constant = log_scale,
    .logpdf = laplace_logpdf,
    .tail = laplace_tail,
    .inverse = laplace_inverse,
    .logpdfs = laplace_logpdfs,
    .tails = laplace_tails,
    .quantiles = laplace_quantiles,
};
