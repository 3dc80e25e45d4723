/* The normal and lognormal families. */
#include "base/elementwise.h"
#include "base/invert.h"
#include "base/special.h"
#include "dist/families.h"

static double normal_draw(erg_stream *stream, const double *p) {
  return p[0] + p[1] * erg_stream_normal(stream);
}

static void normal_draws(erg_stream *stream, const double *const *columns, size_t count,
                         double *results) {
  erg_stream_normals(stream, count, results);
  for (size_t i = 0; i < count; i++)
    results[i] = columns[0][i] + columns[1][i] * results[i];
}

static double normal_constant(const double *p) {
  return erg_normal_constant(p[1]);
}

static double normal_logpdf(const erg_law *law, double x) {
  return erg_normal_logpdf(x, law->p[0], law->p[1], law->constant);
}

ERG_DEFINE_LOGPDFS(normal_logpdfs, normal_logpdf)

static double normal_tail(const erg_law *law, double x, bool upper) {
  double z = (x - law->p[0]) / law->p[1];
  return erg_normal_cdf(upper ? -z : z);
}

static double normal_inverse(const erg_law *law, double probability, bool upper) {
  return law->p[0] + law->p[1] * erg_normal_quantile(probability, upper);
}

const erg_family erg_normal = {
    .name = "normal",
    .parameters = {{"mean", &erg_finite}, {"sd", &erg_positive}},
    .count = 2,
    .support = ERG_ON_LINE,
    .location = 1,
    .draw = normal_draw,
    .constant = normal_constant,
    .logpdf = normal_logpdf,
    .tail = normal_tail,
    .inverse = normal_inverse,
    .logpdfs = normal_logpdfs,
    .draws = normal_draws,
};

static double lognormal_draw(erg_stream *stream, const double *p) {
  return exp(normal_draw(stream, p));
}

static void lognormal_draws(erg_stream *stream, const double *const *columns, size_t count,
                            double *results) {
  normal_draws(stream, columns, count, results);
  erg_exp_each(count, results);
}

static double lognormal_logpdf(const erg_law *law, double x) {
  double log_x = log(x);
  return x > 0 ? normal_logpdf(law, log_x) - log_x : -INFINITY;
}

ERG_DEFINE_LOGPDFS(lognormal_logpdfs, lognormal_logpdf)

static double lognormal_tail(const erg_law *law, double x, bool upper) {
  return normal_tail(law, log(x), upper);
}

static double lognormal_inverse(const erg_law *law, double probability, bool upper) {
  return exp(normal_inverse(law, probability, upper));
}

const erg_family erg_lognormal = {
    .name = "lognormal",
    .parameters = {{"meanlog", &erg_finite}, {"sdlog", &erg_positive}},
    .count = 2,
    .support = ERG_FROM_ZERO,
    .location = 1,
    .draw = lognormal_draw,
    .constant = normal_constant,
    .logpdf = lognormal_logpdf,
    .tail = lognormal_tail,
    .inverse = lognormal_inverse,
    .logpdfs = lognormal_logpdfs,
    .draws = lognormal_draws,
};
