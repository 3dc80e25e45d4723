/* The Poisson family, by its mean and by the log of its mean. */
#include <float.h>

#include "dist/families.h"

static double draw_by_search(erg_stream *stream, double mean) {
  double first = exp(-mean);
  for (;;) {
    double left = erg_stream_uniform(stream);
    double mass = first;
    int passed = 0;
    /* Rounding may leave a sliver that no count claims; the mass then runs out. */
    for (int k = 0; mass > 0; k += ERG_SEARCH_STRIDE) {
#pragma GCC unroll 8
      for (int i = 1; i <= ERG_SEARCH_STRIDE; i++) {
        left -= mass;
        passed += left > 0;
        mass *= mean / (k + i);
      }
      if (left <= 0)
        return passed;
    }
  }
}

/* Hormann's transformed rejection, PTRS, in his notation. It needs a mean of 10 or more. */
static double draw_by_rejection(erg_stream *stream, double mean) {
  double b = 0.931 + 2.53 * sqrt(mean);
  double a = -0.059 + 0.02483 * b;
  double surely_under = 0.9277 - 3.6224 / (b - 2);
  double whole = floor(mean);
  for (;;) {
    double u = erg_stream_uniform(stream) - 0.5;
    double v = erg_stream_uniform(stream);
    double us = 0.5 - fabs(u);
    double k = whole + floor((2 * a / us + b) * u + (mean - whole + 0.43));
    if (us >= 0.07 && v <= surely_under)
      return k;
    if (k < 0 || (us < 0.013 && v > us))
      continue;
    double hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / (us * us) + b);
    if (log(v * hat) <= erg_poisson_logpdf(k, erg_magnitude_of(mean)))
      return k;
  }
}

double erg_draw_poisson(erg_stream *stream, double mean) {
  if (mean < 10)
    return draw_by_search(stream, mean);
  return isfinite(mean) ? draw_by_rejection(stream, mean) : mean;
}

double erg_poisson_logpdf(double k, erg_magnitude mean) {
  if (k == 0)
    return -mean.x;
  return erg_gamma_log_front(erg_gamma_shape_of(k), mean) - log(k);
}

static double tail_at(double k, erg_magnitude mean, bool upper) {
  return erg_gamma_tail(erg_gamma_shape_of(k + 1), mean, !upper);
}

static double guess_at(double mean, double probability, bool upper) {
  return erg_guess_count(mean, sqrt(mean), 1 / sqrt(mean), probability, upper);
}

static double poisson_draw(erg_stream *stream, const double *p) {
  return erg_draw_poisson(stream, p[0]);
}

static double poisson_constant(const double *p) {
  return log(p[0]);
}

static double poisson_logpdf(const erg_law *law, double x) {
  return erg_poisson_logpdf(x, (erg_magnitude){law->p[0], law->constant});
}

static double poisson_tail(const erg_law *law, double x, bool upper) {
  return tail_at(x, (erg_magnitude){law->p[0], law->constant}, upper);
}

static double poisson_inverse(const erg_law *law, double probability, bool upper) {
  return guess_at(law->p[0], probability, upper);
}

const erg_family erg_poisson = {
    .name = "poisson",
    .parameters = {{"mean", &erg_nonnegative}},
    .count = 1,
    .support = ERG_FROM_ZERO,
    .discrete = true,
    .draw = poisson_draw,
    .constant = poisson_constant,
    .logpdf = poisson_logpdf,
    .tail = poisson_tail,
    .inverse = poisson_inverse,
};

static const erg_domain below_infinity = {-INFINITY, DBL_MAX, false, "a number below infinity"};

static double poisson_log_draw(erg_stream *stream, const double *p) {
  return erg_draw_poisson(stream, exp(p[0]));
}

static double poisson_log_constant(const double *p) {
  return exp(p[0]);
}

static double poisson_log_logpdf(const erg_law *law, double x) {
  return erg_poisson_logpdf(x, (erg_magnitude){law->constant, law->p[0]});
}

static double poisson_log_tail(const erg_law *law, double x, bool upper) {
  return tail_at(x, (erg_magnitude){law->constant, law->p[0]}, upper);
}

static double poisson_log_inverse(const erg_law *law, double probability, bool upper) {
  return guess_at(law->constant, probability, upper);
}

const erg_family erg_poisson_log = {
    .name = "poisson_log",
    .parameters = {{"log_mean", &below_infinity}},
    .count = 1,
    .support = ERG_FROM_ZERO,
    .discrete = true,
    .draw = poisson_log_draw,
    .constant = poisson_log_constant,
    .logpdf = poisson_log_logpdf,
    .tail = poisson_log_tail,
    .inverse = poisson_log_inverse,
};
