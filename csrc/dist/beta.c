/* The beta family, and Student's t, for which df / (df + t^2) is Beta(df / 2, 1 / 2). */
#include "base/invert.h"
#include "base/special.h"
#include "dist/families.h"

static double beta_draw(erg_stream *stream, const double *p) {
  if (p[0] > ERG_UNDERFLOWING_SHAPE && p[1] > ERG_UNDERFLOWING_SHAPE) {
    double left = 0.5 * erg_draw_gamma(stream, p[0]);
    double right = 0.5 * erg_draw_gamma(stream, p[1]);
    double share = left / (left + right);
    return share < 0.99 ? share : 1 - right / (left + right); /* rounds correctly next to 1 */
  }
  double factor = fmin(1, fmax(p[0], p[1]));
  double left = erg_draw_log_gamma(stream, p[0], factor);
  double logit = (left - erg_draw_log_gamma(stream, p[1], factor)) / factor;
  return logit < 0 ? erg_inv_logit(logit) : 1 - erg_inv_logit(-logit);
}

static double beta_constant(const double *p) {
  return erg_beta_constant(p[0], p[1]);
}

static erg_beta_shape beta_shape(const erg_law *law) {
  return (erg_beta_shape){law->p[0], law->p[1], law->constant};
}

static double logpdf_at_end(double near_shape, double far_shape) {
  return near_shape == 1 ? log(far_shape) : (1 - near_shape) * INFINITY;
}

static double beta_logpdf(const erg_law *law, double x) {
  if (x == 0)
    return logpdf_at_end(law->p[0], law->p[1]);
  if (x == 1)
    return logpdf_at_end(law->p[1], law->p[0]);
  erg_split at = erg_split_of(x);
  return erg_beta_log_front(beta_shape(law), at) - at.log_x - at.log_y;
}

static double beta_usual_logpdf(const erg_law *law, double x) {
  double a = law->p[0];
  double b = law->p[1];
  double logpdf = law->constant + (a - 1) * log(x) + (b - 1) * erg_log1p(-x);
  return (a < b ? a : b) < ERG_LARGE_SHAPE ? logpdf : NAN;
}

ERG_DEFINE_LOGPDFS(beta_logpdfs, beta_usual_logpdf)

static double beta_tail(const erg_law *law, double x, bool upper) {
  return erg_beta_tail(beta_shape(law), erg_split_of(x), upper);
}

/* The Cornish-Fisher expansion of the logit, a difference of two log gammas. */
static double guess_logit(double a, double b, double probability, bool upper) {
  if (a < 1 || b < 1)
    return log(a) - log(b);
  double z = erg_normal_quantile(probability, upper);
  double left = 1 / (a - 0.5);
  double right = 1 / (b - 0.5);
  return log(right / left) + z * sqrt(left + right) + (right - left) * (z * z - 1) / 6;
}

static double beta_inverse(const erg_law *law, double probability, bool upper) {
  double guess = guess_logit(law->p[0], law->p[1], probability, upper);
  return erg_inv_logit(erg_beta_logit_quantile(beta_shape(law), probability, upper, guess));
}

const erg_family erg_beta = {
    .name = "beta",
    .parameters = {{"a", &erg_positive}, {"b", &erg_positive}},
    .count = 2,
    .support = ERG_ZERO_TO_ONE,
    .draw = beta_draw,
    .constant = beta_constant,
    .logpdf = beta_logpdf,
    .tail = beta_tail,
    .inverse = beta_inverse,
    .logpdfs = beta_logpdfs,
};

static double student_t_draw(erg_stream *stream, const double *p) {
  double shape = erg_half(p[0]);
  double z = erg_stream_normal(stream);
  if (shape > ERG_UNDERFLOWING_SHAPE)
    return p[1] + p[2] * (z * sqrt(shape / erg_draw_gamma(stream, shape)));
  double log_size = log(fabs(z)) + 0.5 * (log(shape) - erg_draw_log_gamma(stream, shape, 1));
  return p[1] + copysign(erg_scaled_exp(p[2], log_size), z);
}

static double student_t_constant(const double *p) {
  return erg_beta_constant(erg_half(p[0]), 0.5);
}

static erg_beta_shape student_t_shape(const erg_law *law) {
  return (erg_beta_shape){erg_half(law->p[0]), 0.5, law->constant};
}

/* log(t^2 / df), where t^2 itself may overflow. */
static double log_odds(const erg_law *law, double x) {
  return 2 * erg_quotient_of(fabs(x - law->p[1]), law->p[2]).log_x - log(law->p[0]);
}

/* t^2 / df. */
static double odds_at(const erg_law *law, double x) {
  double t = (x - law->p[1]) / law->p[2];
  return t * t / law->p[0];
}

/* `growth` is log(1 + t^2 / df). */
static double logpdf_of_growth(const erg_law *law, double growth) {
  double df = law->p[0];
  return law->constant - erg_product_of(sqrt(df), law->p[2]).log_x - 0.5 * (df + 1) * growth;
}

static double student_t_usual_logpdf(const erg_law *law, double x) {
  double odds = odds_at(law, x);
  return logpdf_of_growth(law, isinf(odds) ? NAN : erg_log1p(odds));
}

static double student_t_logpdf(const erg_law *law, double x) {
  double odds = odds_at(law, x);
  return logpdf_of_growth(law, isinf(odds) ? erg_log1p_exp(log_odds(law, x)) : erg_log1p(odds));
}

ERG_DEFINE_LOGPDFS(student_t_logpdfs, student_t_usual_logpdf)

static erg_split split_at_odds(double odds) {
  double x = 1 / (1 + odds);
  return (erg_split){x, odds * x, -erg_log1p(odds), log(odds * x)};
}

static double student_t_tail(const erg_law *law, double x, bool upper) {
  double odds = odds_at(law, x);
  erg_split at = isnormal(odds) ? split_at_odds(odds) : erg_split_from_logit(-log_odds(law, x));
  double outside = 0.5 * erg_beta_tail(student_t_shape(law), at, false);
  return (x > law->p[1]) == upper ? outside : 1 - outside;
}

static double student_t_inverse(const erg_law *law, double probability, bool upper) {
  if (probability == 0.5)
    return law->p[1];
  double df = law->p[0];
  /* log(1 + t^2 / df) is nearly z^2 / (df - 1/2), with z normal. */
  double z = erg_normal_quantile(probability, upper);
  double guess = df > 1 ? -log(expm1(z * z / (df - 0.5))) : 0;
  double logit = erg_beta_logit_quantile(student_t_shape(law), 2 * probability, false, guess);
  return law->p[1] + copysign(erg_scaled_exp(law->p[2], 0.5 * (log(df) - logit)), z);
}

const erg_family erg_student_t = {
    .name = "student_t",
    .parameters = {{"df", &erg_positive}, {"location", &erg_finite}, {"scale", &erg_positive}},
    .count = 3,
    .support = ERG_ON_LINE,
    .location = 2,
    .draw = student_t_draw,
    .constant = student_t_constant,
    .logpdf = student_t_logpdf,
    .tail = student_t_tail,
    .inverse = student_t_inverse,
    .logpdfs = student_t_logpdfs,
};
