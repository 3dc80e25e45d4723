/* Uniform families, on an interval and on the whole numbers in one. */
#include "dist/families.h"

/* Halves the ends if their distance would overflow. */
static double shrinkage(const double *p) {
  return isinf(p[1] - p[0]) ? 0.5 : 1;
}

/* The point that is `share` of the way from `from` to `to`. */
static double between(double from, double to, double share) {
  double width = to - from;
  return isinf(width) ? from * (1 - share) + to * share : from + share * width;
}

static double uniform_draw(erg_stream *stream, const double *p) {
  return between(p[0], p[1], erg_stream_uniform(stream));
}

static double uniform_constant(const double *p) {
  double unit = shrinkage(p);
  return -erg_quotient_of(unit * p[1] - unit * p[0], unit).log_x;
}

static double flat_logpdf(const erg_law *law, double) {
  return law->constant;
}

ERG_DEFINE_LOGPDFS(flat_logpdfs, flat_logpdf)

static double uniform_tail(const erg_law *law, double x, bool upper) {
  double unit = shrinkage(law->p);
  double lo = unit * law->lo;
  double hi = unit * law->hi;
  return (upper ? hi - unit * x : unit * x - lo) / (hi - lo);
}

static double uniform_inverse(const erg_law *law, double probability, bool upper) {
  return between(upper ? law->hi : law->lo, upper ? law->lo : law->hi, probability);
}

ERG_DEFINE_TAILS(uniform_tails, uniform_tail)
ERG_DEFINE_QUANTILES(uniform_quantiles, uniform_inverse)

const erg_family erg_uniform = {
    .name = "uniform",
    .parameters = {{"lo", &erg_finite}, {"hi", &erg_finite}},
    .count = 2,
    .support = ERG_LO_TO_HI,
    .draw = uniform_draw,
    .constant = uniform_constant,
    .logpdf = flat_logpdf,
    .tail = uniform_tail,
    .inverse = uniform_inverse,
    .logpdfs = flat_logpdfs,
    .tails = uniform_tails,
    .quantiles = uniform_quantiles,
};

static const erg_domain exact_whole = {-0x1p53, 0x1p53, true, "a whole number from -2^53 to 2^53"};

static double integer_draw(erg_stream *stream, const double *p) {
  int64_t lo = (int64_t)p[0];
  uint64_t count = (uint64_t)((int64_t)p[1] - lo) + 1;
  return (double)(lo + (int64_t)erg_stream_below(stream, count));
}

static double integer_constant(const double *p) {
  return -log(p[1] - p[0] + 1);
}

static double integer_tail(const erg_law *law, double x, bool upper) {
  return (upper ? law->hi - x : x - law->lo + 1) / (law->hi - law->lo + 1);
}

static double integer_inverse(const erg_law *law, double probability, bool upper) {
  double inset = probability * (law->hi - law->lo + 1) - 0.5;
  return upper ? law->hi - inset : law->lo + inset;
}

const erg_family erg_integer = {
    .name = "integer",
    .parameters = {{"lo", &exact_whole}, {"hi", &exact_whole}},
    .count = 2,
    .support = ERG_LO_TO_HI,
    .discrete = true,
    .draw = integer_draw,
    .constant = integer_constant,
    .logpdf = flat_logpdf,
    .tail = integer_tail,
    .inverse = integer_inverse,
    .inverts_quickly = true,
    .logpdfs = flat_logpdfs,
};
