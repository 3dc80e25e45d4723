#include "dist/simplex.h"

#include "base/linalg.h"
#include "base/special.h"
#include "dist/families.h"

ERG_VECTORISED static void divide(size_t count, double *values, double by) {
  for (size_t i = 0; i < count; i++)
    values[i] /= by;
}

void erg_normalise(size_t count, double *weights) {
  double total = erg_sum(count, weights);
  if (isinf(total)) {
    divide(count, weights, erg_largest(count, weights));
    total = erg_sum(count, weights);
  }
  divide(count, weights, total);
}

void erg_dirichlet_draw(erg_stream *stream, size_t count, const double *alpha, double *x) {
  double factor = erg_largest(count, alpha);
  if (factor >= 1) {
    for (size_t i = 0; i < count; i++)
      x[i] = erg_draw_gamma(stream, alpha[i]);
  } else {
    /* Every gamma draw might underflow, so compare their logs. */
    for (size_t i = 0; i < count; i++)
      x[i] = erg_draw_log_gamma(stream, alpha[i], factor);
    double top = erg_largest(count, x);
    for (size_t i = 0; i < count; i++)
      x[i] = exp((x[i] - top) / factor);
  }
  erg_normalise(count, x);
}

/* The density on a face of the simplex, where some x[i] is 0. */
static double dirichlet_logpdf_on_face(size_t count, const double *alpha, const double *x) {
  double total = erg_lgamma(erg_sum(count, alpha));
  for (size_t i = 0; i < count; i++) {
    if (x[i] == 0 && alpha[i] > 1)
      return -INFINITY;
    total += erg_weighted_log(alpha[i] - 1, log(x[i])) - erg_lgamma(alpha[i]);
  }
  return total;
}

enum { BATCH = 256 };

/* NaN at a shape that is too large or too small. */
ERG_VECTORISED static void usual_gamma_logpdfs(size_t count, const double *shapes,
                                               erg_magnitude rate, const double *x,
                                               double *restrict logpdfs) {
  for (size_t i = 0; i < count; i++) {
    double a = shapes[i];
    double logpdf = a * rate.log_x + (a - 1) * log(x[i]) - rate.x * x[i] - erg_rough_lgamma(a);
    logpdfs[i] = a > 1e-300 && a < ERG_LARGE_SHAPE ? logpdf : NAN;
  }
}

/* The summed log densities of up to BATCH positive values, each gamma with a shape of its own. */
static double gamma_logpdf_sum(size_t count, const double *shapes, erg_magnitude rate,
                               const double *x) {
  double logpdfs[BATCH];
  usual_gamma_logpdfs(count, shapes, rate, x, logpdfs);
  for (size_t i = 0; i < count; i++)
    if (isnan(logpdfs[i]))
      logpdfs[i] =
          erg_gamma_log_front(erg_gamma_shape_of(shapes[i]), erg_product_of(rate.x, x[i])) -
          log(x[i]);
  return erg_sum(count, logpdfs);
}

/* Independent gammas given their sum: in this form no large terms cancel. */
double erg_dirichlet_logpdf(size_t count, const double *alpha, const double *x) {
  double mass = erg_sum(count, x);
  if (!(fabs(mass - 1) <= ERG_SIMPLEX_TOLERANCE))
    return isnan(mass) ? NAN : -INFINITY;
  if (!erg_domain_has_all(&erg_positive, count, x))
    return erg_domain_has_all(&erg_nonnegative, count, x)
               ? dirichlet_logpdf_on_face(count, alpha, x)
               : -INFINITY;
  erg_magnitude scale = erg_magnitude_of(erg_sum(count, alpha));
  double total = -erg_gamma_log_front(erg_gamma_shape_of(scale.x), scale);
  for (size_t start = 0; start < count; start += BATCH)
    total += gamma_logpdf_sum(count - start < BATCH ? count - start : BATCH, alpha + start, scale,
                              x + start);
  return total;
}

void erg_multinomial_draw(erg_stream *stream, size_t count, double size, const double *p,
                          double *x) {
  /* Until its turn, x[i] holds the probability of all later categories. */
  double later = 0;
  for (size_t i = count; i-- > 0;) {
    x[i] = later;
    later += p[i];
  }
  for (size_t i = 0; i < count; i++) {
    double left = p[i] + x[i];
    x[i] = size > 0 && p[i] > 0 ? erg_draw_binomial(stream, size, p[i] / left, x[i] / left) : 0;
    size -= x[i];
  }
}

/* Independent Poisson counts given their sum. */
double erg_multinomial_logpdf(size_t count, double size, const double *p, const double *x) {
  double trials = erg_sum(count, x);
  if (trials != size)
    return isnan(trials) ? NAN : -INFINITY;
  double total = -erg_poisson_logpdf(size, erg_magnitude_of(size));
  for (size_t i = 0; i < count; i++) {
    if (!erg_domain_has(&erg_count, x[i]))
      return -INFINITY;
    total += erg_poisson_logpdf(x[i], erg_product_of(size, p[i]));
  }
  return total;
}
