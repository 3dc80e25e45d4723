/* The gamma, inverse gamma and chi-square families. */
#include "base/special.h"
#include "dist/families.h"

/* Marsaglia and Tsang's method, for shape >= 1. GSL's version rests on its coarse normal draws,
 * and its acceptance test cancels at huge shapes. */
static double draw_by_cubing(erg_stream *stream, double shape) {
  double centre = shape - 1.0 / 3;
  double spread = (1.0 / 3) / sqrt(centre);
  for (;;) {
    double z = erg_stream_normal(stream);
    double t = spread * z;
    if (t <= -1)
      continue;
    double uniform = erg_stream_uniform(stream);
    if (uniform < 1 - 0.0331 * (z * z) * (z * z) ||
        log(uniform) < 0.5 * z * z + centre * (3 * erg_log1pmx(t) - t * t * (3 + t)))
      return centre * ((1 + t) * (1 + t) * (1 + t));
  }
}

double erg_draw_gamma(erg_stream *stream, double shape) {
  if (shape >= 1)
    return draw_by_cubing(stream, shape);
  double boosted = draw_by_cubing(stream, shape + 1);
  return boosted * exp(-erg_stream_exponential(stream) / shape);
}

double erg_draw_log_gamma(erg_stream *stream, double shape, double factor) {
  if (shape >= 1)
    return factor * log(draw_by_cubing(stream, shape));
  double boosted = draw_by_cubing(stream, shape + 1);
  return factor * log(boosted) - erg_stream_exponential(stream) * (factor / shape);
}

static double gamma_draw(erg_stream *stream, const double *p) {
  if (p[0] > ERG_UNDERFLOWING_SHAPE)
    return erg_draw_gamma(stream, p[0]) / p[1];
  return exp(erg_draw_log_gamma(stream, p[0], 1) - log(p[1]));
}

static double gamma_constant(const double *p) {
  return erg_gamma_constant(p[0]);
}

static erg_gamma_shape shape_of(const erg_law *law) {
  return (erg_gamma_shape){law->p[0], law->constant};
}

static double gamma_logpdf(const erg_law *law, double x) {
  double rate = law->p[1];
  if (x == 0)
    return law->p[0] == 1 ? log(rate) : (1 - law->p[0]) * INFINITY;
  return erg_gamma_log_front(shape_of(law), erg_product_of(x, rate)) - log(x);
}

/* The log density of x, if z is gamma with rate 1 and is x or 1 / x times a constant. */
static double usual_logpdf(const erg_law *law, double x, double z) {
  bool is_usual = law->p[0] < ERG_LARGE_SHAPE && isnormal(z);
  return is_usual ? law->constant + law->p[0] * log(z) - z - log(x) : NAN;
}

static double gamma_usual_logpdf(const erg_law *law, double x) {
  return usual_logpdf(law, x, x * law->p[1]);
}

ERG_DEFINE_LOGPDFS(gamma_logpdfs, gamma_usual_logpdf)

static double gamma_tail(const erg_law *law, double x, bool upper) {
  return erg_gamma_tail(shape_of(law), erg_product_of(x, law->p[1]), upper);
}

static double gamma_inverse(const erg_law *law, double probability, bool upper) {
  return exp(erg_gamma_log_quantile(shape_of(law), probability, upper) - log(law->p[1]));
}

const erg_family erg_gamma = {
    .name = "gamma",
    .parameters = {{"shape", &erg_positive}, {"rate", &erg_positive}},
    .count = 2,
    .support = ERG_FROM_ZERO,
    .draw = gamma_draw,
    .constant = gamma_constant,
    .logpdf = gamma_logpdf,
    .tail = gamma_tail,
    .inverse = gamma_inverse,
    .logpdfs = gamma_logpdfs,
};

static double inverse_gamma_draw(erg_stream *stream, const double *p) {
  if (p[0] > ERG_UNDERFLOWING_SHAPE)
    return p[1] / erg_draw_gamma(stream, p[0]);
  return exp(log(p[1]) - erg_draw_log_gamma(stream, p[0], 1));
}

static double inverse_gamma_logpdf(const erg_law *law, double x) {
  if (x == 0)
    return -INFINITY;
  return erg_gamma_log_front(shape_of(law), erg_quotient_of(law->p[1], x)) - log(x);
}

static double inverse_gamma_usual_logpdf(const erg_law *law, double x) {
  return usual_logpdf(law, x, law->p[1] / x);
}

ERG_DEFINE_LOGPDFS(inverse_gamma_logpdfs, inverse_gamma_usual_logpdf)

static double inverse_gamma_tail(const erg_law *law, double x, bool upper) {
  return erg_gamma_tail(shape_of(law), erg_quotient_of(law->p[1], x), !upper);
}

static double inverse_gamma_inverse(const erg_law *law, double probability, bool upper) {
  return exp(log(law->p[1]) - erg_gamma_log_quantile(shape_of(law), probability, !upper));
}

const erg_family erg_inverse_gamma = {
    .name = "inverse_gamma",
    .parameters = {{"shape", &erg_positive}, {"scale", &erg_positive}},
    .count = 2,
    .support = ERG_FROM_ZERO,
    .draw = inverse_gamma_draw,
    .constant = gamma_constant,
    .logpdf = inverse_gamma_logpdf,
    .tail = inverse_gamma_tail,
    .inverse = inverse_gamma_inverse,
    .logpdfs = inverse_gamma_logpdfs,
};

static erg_law as_gamma(double df, double constant) {
  return (erg_law){.p = {erg_half(df), 0.5}, .constant = constant};
}

static double chisq_draw(erg_stream *stream, const double *p) {
  return 2 * erg_draw_gamma(stream, erg_half(p[0]));
}

static double chisq_constant(const double *p) {
  return erg_gamma_constant(erg_half(p[0]));
}

static double chisq_logpdf(const erg_law *law, double x) {
  erg_law gamma = as_gamma(law->p[0], law->constant);
  return gamma_logpdf(&gamma, x);
}

static double chisq_usual_logpdf(const erg_law *law, double x) {
  erg_law gamma = as_gamma(law->p[0], law->constant);
  return gamma_usual_logpdf(&gamma, x);
}

ERG_DEFINE_LOGPDFS(chisq_logpdfs, chisq_usual_logpdf)

static double chisq_tail(const erg_law *law, double x, bool upper) {
  erg_law gamma = as_gamma(law->p[0], law->constant);
  return gamma_tail(&gamma, x, upper);
}

static double chisq_inverse(const erg_law *law, double probability, bool upper) {
  erg_law gamma = as_gamma(law->p[0], law->constant);
  return gamma_inverse(&gamma, probability, upper);
}

const erg_family erg_chisq = {
    .name = "chisq",
    .parameters = {{"df", &erg_positive}},
    .count = 1,
    .support = ERG_FROM_ZERO,
    .draw = chisq_draw,
    .constant = chisq_constant,
    .logpdf = chisq_logpdf,
    .tail = chisq_tail,
    .inverse = chisq_inverse,
    .logpdfs = chisq_logpdfs,
};
