/* A normal restricted to [lo, hi]. Distances are measured from the peak, the point of the interval
 * nearest the mean, and masses against the density there, so nothing underflows or cancels however
 * far out or narrow the interval is. */
#include <float.h>
#include <gsl/gsl_sf_erf.h>

#include "base/invert.h"
#include "dist/families.h"

typedef struct {
  double mean, sd, lo, hi;
  double peak;
  double depth; /* from the mean to the peak, in sds */
} truncation;

static double clamp(double x, double lo, double hi) {
  x = x > lo ? x : lo;
  return x < hi ? x : hi;
}

static truncation truncation_of(const double *p) {
  double peak = clamp(p[0], p[2], p[3]);
  return (truncation){p[0], p[1], p[2], p[3], peak, clamp(fabs(peak - p[0]) / p[1], 0, 1e300)};
}

/* How far the log density falls over `width` sds, going outwards from `start` sds. */
static double fall(double start, double width) {
  return width * (start + 0.5 * width);
}

static double log_height(const truncation *cut, double x) {
  return -fall(cut->depth, fabs(x - cut->peak) / cut->sd);
}

/* The normal's upper tail over its density. GSL's holds far out, but is slow. */
static double mills_ratio(double z) {
  return z < 5 ? erg_normal_cdf(-z) * exp(0.5 * z * z + ERG_LOG_SQRT_2PI) : 1 / gsl_sf_hazard(z);
}

/* The integral of exp(-fall(start, t)) for t from 0 to `width`. */
static double outward_mass(double start, double width) {
  if (width == 0)
    return 0;
  if (start == 0)
    return sqrt(M_PI_2) * erf(width * M_SQRT1_2);
  double drop = fall(start, width);
  if (drop > 0.002) {
    double beyond = drop < 40 ? exp(-drop) * mills_ratio(start + width) : 0;
    return mills_ratio(start) - beyond;
  }
  /* Gauss's three-point rule, where the difference above would cancel. */
  constexpr double node = 0.11270166537925831;
  double sides = exp(-fall(start, node * width)) + exp(-fall(start, (1 - node) * width));
  return width * (5 * sides + 8 * exp(-fall(start, 0.5 * width))) / 18;
}

static double mass_between(const truncation *cut, double from, double to) {
  double nearest = clamp(cut->mean, from, to);
  double height = exp(log_height(cut, nearest));
  if (height == 0)
    return 0;
  double start = cut->depth + fabs(nearest - cut->peak) / cut->sd;
  return height * (outward_mass(start, (nearest - from) / cut->sd) +
                   outward_mass(start, (to - nearest) / cut->sd));
}

/* Rejection from an exponential, cut at `width`, of the rate that fits best. */
static double draw_outward(erg_stream *stream, double depth, double width) {
  double rate = 0.5 * (depth + hypot(depth, 2));
  double covered = -expm1(-rate * width);
  for (;;) {
    double distance = -erg_log1p(-covered * erg_stream_uniform(stream)) / rate;
    double miss = distance - 1 / rate;
    if (2 * erg_stream_exponential(stream) >= miss * miss)
      return distance;
  }
}

/* Rejection from the normal or, on a short interval, from a uniform. */
static double draw_around_zero(erg_stream *stream, double lo, double hi) {
  bool wide = hi - lo > 1;
  for (;;) {
    double z = wide ? erg_stream_normal(stream) : lo + (hi - lo) * erg_stream_uniform(stream);
    if (wide ? z >= lo && z <= hi : 2 * erg_stream_exponential(stream) >= z * z)
      return z;
  }
}

static double truncated_normal_draw(erg_stream *stream, const double *p) {
  truncation cut = truncation_of(p);
  double z = 0;
  if (cut.depth == 0) {
    z = draw_around_zero(stream, (cut.lo - cut.peak) / cut.sd, (cut.hi - cut.peak) / cut.sd);
  } else {
    double distance = draw_outward(stream, cut.depth, (cut.hi - cut.lo) / cut.sd);
    z = cut.peak == cut.lo ? distance : -distance;
  }
  return clamp(cut.peak + cut.sd * z, cut.lo, cut.hi);
}

static double truncated_normal_constant(const double *p) {
  truncation cut = truncation_of(p);
  return mass_between(&cut, cut.lo, cut.hi);
}

static double truncated_normal_logpdf(const erg_law *law, double x) {
  truncation cut = truncation_of(law->p);
  return log_height(&cut, x) - erg_product_of(law->constant, cut.sd).log_x;
}

ERG_DEFINE_LOGPDFS(truncated_normal_logpdfs, truncated_normal_logpdf)

static double truncated_normal_tail(const erg_law *law, double x, bool upper) {
  truncation cut = truncation_of(law->p);
  double mass = upper ? mass_between(&cut, x, cut.hi) : mass_between(&cut, cut.lo, x);
  return fmin(mass / law->constant, 1);
}

static erg_tail_point point_at(const void *subject, double x, bool upper) {
  const erg_law *law = subject;
  double slope = (law->p[0] - x) / law->p[1] / law->p[1];
  double density = exp(truncated_normal_logpdf(law, x));
  return (erg_tail_point){truncated_normal_tail(law, x, upper), density, slope};
}

/* The textbook formula, for a depth below 4. It loses digits near an end, and `*is_exact` says if
 * that is at most one. */
static double invert_by_normal(const erg_law *law, const truncation *cut, double probability,
                               bool upper, bool *is_exact) {
  double beyond = erg_normal_cdf((upper ? cut->mean - cut->hi : cut->lo - cut->mean) / cut->sd);
  double inside = probability * law->constant * exp(-fall(0, cut->depth) - ERG_LOG_SQRT_2PI);
  *is_exact = inside > 0.1 * beyond && inside > 1e-6 && beyond + inside < 0.9;
  return cut->mean + cut->sd * erg_normal_quantile(fmin(beyond + inside, 1), upper);
}

static double truncated_normal_inverse(const erg_law *law, double probability, bool upper) {
  truncation cut = truncation_of(law->p);
  bool is_exact = false;
  double textbook =
      cut.depth < 4 ? invert_by_normal(law, &cut, probability, upper, &is_exact) : NAN;
  if (is_exact && isfinite(textbook))
    return clamp(textbook, cut.lo, cut.hi);

  double unit = cut.sd / (1 + cut.depth);
  double reach = fmin(40 * cut.sd, 800 * unit); /* the density underflows beyond it */
  erg_inversion problem = {point_at, law, fmax(fmax(cut.lo, cut.peak - reach), -DBL_MAX),
                           fmin(fmin(cut.hi, cut.peak + reach), DBL_MAX), 0};

  /* Close to an end the density is nearly constant. */
  double end = upper ? cut.hi : cut.lo;
  double inset = probability / exp(truncated_normal_logpdf(law, end));
  problem.guess = upper ? end - inset : end + inset;
  if (isfinite(end) && problem.guess == end)
    return end;
  if (cut.depth < 4 && !(inset < 1e-3 * unit))
    problem.guess = textbook;
  else if (!(inset < unit))
    problem.guess = cut.peak + unit * erg_normal_quantile(probability, upper);
  return erg_invert(problem, probability, upper);
}

const erg_family erg_truncated_normal = {
    .name = "truncated_normal",
    .parameters = {{"mean", &erg_finite},
                   {"sd", &erg_positive},
                   {"lo", &erg_extended_real},
                   {"hi", &erg_extended_real}},
    .count = 4,
    .support = ERG_LO_TO_HI,
    .draw = truncated_normal_draw,
    .constant = truncated_normal_constant,
    .logpdf = truncated_normal_logpdf,
    .tail = truncated_normal_tail,
    .inverse = truncated_normal_inverse,
    .inverts_quickly = true,
    .logpdfs = truncated_normal_logpdfs,
};
