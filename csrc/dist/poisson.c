/* The Poisson family, by its mean and by the log of its mean. */
#include <float.h>
#include <string.h>

#include "base/elementwise.h"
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

enum { SEARCHES = 32, SEARCHED_COUNTS = 96 };

/* Whether the counts searched hold all but 1e-17 of the mass, and no mass is subnormal, which is
 * slow. */
static bool is_searched(double mean) {
  return mean > 0.05 && mean < 32;
}

/* Searches side by side, in vectors. Gives SEARCHED_COUNTS where rounding left a sliver of a
 * uniform draw that no count claims. */
ERG_VECTORISED static void search_together(const double *means, const double *uniforms,
                                           double *restrict counts) {
  double mass[SEARCHES], left[SEARCHES], passed[SEARCHES];
  for (int i = 0; i < SEARCHES; i++) {
    mass[i] = exp(-means[i]);
    left[i] = uniforms[i];
    passed[i] = 0;
  }
  int64_t unfinished = SEARCHES;
  for (int start = 0; start < SEARCHED_COUNTS && unfinished > 0; start += ERG_SEARCH_STRIDE) {
    for (int k = start + 1; k <= start + ERG_SEARCH_STRIDE; k++) {
      double inverse = 1.0 / k;
      for (int i = 0; i < SEARCHES; i++) {
        left[i] -= mass[i];
        passed[i] = left[i] > 0 ? k : passed[i];
        mass[i] *= means[i] * inverse;
      }
    }
    unfinished = 0;
    for (int i = 0; i < SEARCHES; i++)
      unfinished += left[i] > 0;
  }
  memcpy(counts, passed, sizeof passed);
}

/* Replaces SEARCHES means by draws. */
static void draw_together(erg_stream *stream, double *values) {
  double means[SEARCHES], uniforms[SEARCHES], counts[SEARCHES];
  for (int i = 0; i < SEARCHES; i++)
    means[i] = is_searched(values[i]) ? values[i] : 1;
  erg_stream_uniforms(stream, SEARCHES, uniforms);
  search_together(means, uniforms, counts);
  for (int i = 0; i < SEARCHES; i++) {
    bool found = means[i] == values[i] && counts[i] < SEARCHED_COUNTS;
    values[i] = found ? counts[i] : erg_draw_poisson(stream, values[i]);
  }
}

/* Replaces means by draws. */
static void draw_each(erg_stream *stream, size_t count, double *values) {
  for (size_t start = 0; start < count; start += SEARCHES) {
    size_t size = count - start < SEARCHES ? count - start : SEARCHES;
    size_t searched = 0;
    for (size_t i = start; i < start + size; i++)
      searched += is_searched(values[i]);
    if (size == SEARCHES && searched > SEARCHES / 3)
      draw_together(stream, values + start);
    else
      for (size_t i = start; i < start + size; i++)
        values[i] = erg_draw_poisson(stream, values[i]);
  }
}

double erg_poisson_logpdf(double k, erg_magnitude mean) {
  if (k == 0)
    return -mean.x;
  return erg_gamma_log_front(erg_gamma_shape_of(k), mean) - log(k);
}

static double usual_logpdf(double k, erg_magnitude mean) {
  double rest = k == 0 ? 0 : k * mean.log_x - erg_rough_lgamma(k + 1);
  return k < ERG_LARGE_SHAPE ? rest - mean.x : NAN;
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

static void poisson_draws(erg_stream *stream, const double *const *columns, size_t count,
                          double *results) {
  draw_each(stream, count, memcpy(results, columns[0], count * sizeof *results));
}

static double poisson_constant(const double *p) {
  return log(p[0]);
}

static double poisson_logpdf(const erg_law *law, double x) {
  return erg_poisson_logpdf(x, (erg_magnitude){law->p[0], law->constant});
}

static double poisson_usual_logpdf(const erg_law *law, double x) {
  return usual_logpdf(x, (erg_magnitude){law->p[0], law->constant});
}

ERG_DEFINE_LOGPDFS(poisson_logpdfs, poisson_usual_logpdf)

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
    .logpdfs = poisson_logpdfs,
    .draws = poisson_draws,
};

static const erg_domain below_infinity = {-INFINITY, DBL_MAX, false, "a number below infinity"};

static double poisson_log_draw(erg_stream *stream, const double *p) {
  return erg_draw_poisson(stream, exp(p[0]));
}

static void poisson_log_draws(erg_stream *stream, const double *const *columns, size_t count,
                              double *results) {
  erg_exp_each(count, memcpy(results, columns[0], count * sizeof *results));
  draw_each(stream, count, results);
}

static double poisson_log_constant(const double *p) {
  return exp(p[0]);
}

static double poisson_log_logpdf(const erg_law *law, double x) {
  return erg_poisson_logpdf(x, (erg_magnitude){law->constant, law->p[0]});
}

static double poisson_log_usual_logpdf(const erg_law *law, double x) {
  return usual_logpdf(x, (erg_magnitude){law->constant, law->p[0]});
}

ERG_DEFINE_LOGPDFS(poisson_log_logpdfs, poisson_log_usual_logpdf)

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
    .logpdfs = poisson_log_logpdfs,
    .draws = poisson_log_draws,
};
