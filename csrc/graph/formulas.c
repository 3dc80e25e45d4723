/* Each family's log density and its tails. They are arranged so that
 * what depends on the parameters alone is shared between observations. */
#include <math.h>
#include <string.h>

#include "base/special.h"
#include "graph/densities.h"

/* Every formula calls its builder `b`. */
#define ADD(x, y) erg_add(b, x, y)
#define SUB(x, y) erg_subtract(b, x, y)
#define MUL(x, y) erg_multiply(b, x, y)
#define DIV(x, y) erg_divide(b, x, y)
#define LOG(x) erg_log_value(b, x)
#define CALL(op, x) erg_unary(b, ERG_OP_##op, x)
#define CALL2(op, x, y) erg_binary(b, ERG_OP_##op, x, y)

static erg_value negated(erg_value x) {
  return erg_scale(x, -1);
}

/* p[0] is the location and p[1] the scale. */
static erg_value standardised(erg_builder *b, erg_value x, const erg_value *p) {
  return DIV(SUB(x, p[0]), p[1]);
}

/* For a symmetric family, the z at which the standard cdf is the tail that is wanted. */
static erg_value tail_point(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return erg_scale(standardised(b, x, p), upper ? -1 : 1);
}

static erg_value normal(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value kernel = erg_scale(erg_square(b, standardised(b, x, p)), -0.5);
  return erg_shift(SUB(kernel, LOG(p[1])), -ERG_LOG_SQRT_2PI);
}

static erg_value normal_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return CALL(NORMAL_CDF, tail_point(b, x, p, upper));
}

static bool is_infinite(erg_value x) {
  return erg_is_constant(x) && isinf(x.number);
}

/* The log of the normal's mass from p[2] to p[3]. */
static erg_value log_normal_mass(erg_builder *b, const erg_value *p) {
  if (is_infinite(p[2]) && is_infinite(p[3]))
    return erg_constant(0);
  if (is_infinite(p[2]) || is_infinite(p[3])) {
    bool upper = is_infinite(p[3]);
    return CALL(LOG_NORMAL_CDF, tail_point(b, upper ? p[2] : p[3], p, upper));
  }
  /* Mirrored into the left tail if need be, where the cdf keeps its digits. */
  erg_value lo = standardised(b, p[2], p);
  erg_value hi = standardised(b, p[3], p);
  erg_value larger = CALL(LOG_NORMAL_CDF, CALL2(MIN, hi, negated(lo)));
  erg_value smaller = CALL(LOG_NORMAL_CDF, CALL2(MIN, lo, negated(hi)));
  return ADD(larger, LOG(negated(CALL(EXPM1, SUB(smaller, larger)))));
}

static erg_value truncated_normal(erg_builder *b, erg_value x, const erg_value *p) {
  return SUB(normal(b, x, p), log_normal_mass(b, p));
}

static erg_value above_zero(erg_builder *b, erg_value x, erg_value density) {
  return erg_if_less(b, erg_constant(0), x, density, erg_constant(-INFINITY));
}

static erg_value lognormal(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value log_x = LOG(x);
  return above_zero(b, x, SUB(normal(b, log_x, p), log_x));
}

static erg_value lognormal_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return erg_if_less(b, erg_constant(0), x, normal_tail(b, LOG(x), p, upper), erg_constant(upper));
}

static erg_value uniform(erg_builder *b, erg_value, const erg_value *p) {
  return negated(LOG(SUB(p[1], p[0])));
}

static erg_value uniform_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return DIV(upper ? SUB(p[1], x) : SUB(x, p[0]), SUB(p[1], p[0]));
}

static erg_value tail_from_hazard(erg_builder *b, erg_value hazard, bool upper) {
  return upper ? CALL(EXP, negated(hazard)) : negated(CALL(EXPM1, negated(hazard)));
}

static erg_value exponential(erg_builder *b, erg_value x, const erg_value *p) {
  return SUB(LOG(p[0]), MUL(p[0], x));
}

static erg_value exponential_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return tail_from_hazard(b, MUL(p[0], x), upper);
}

static erg_value gamma_constant(erg_builder *b, const erg_value *p) {
  return SUB(MUL(p[0], LOG(p[1])), CALL(LGAMMA, p[0]));
}

static erg_value gamma_density(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value kernel = SUB(erg_weighted_log_value(b, erg_shift(p[0], -1), x), MUL(p[1], x));
  return ADD(kernel, gamma_constant(b, p));
}

static erg_value standard_gamma_tail(erg_builder *b, erg_value shape, erg_value x, bool upper) {
  return erg_binary(b, upper ? ERG_OP_GAMMA_UPPER : ERG_OP_GAMMA_LOWER, shape, x);
}

static erg_value gamma_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return standard_gamma_tail(b, p[0], MUL(p[1], x), upper);
}

static erg_value chisq_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return standard_gamma_tail(b, erg_scale(p[0], 0.5), erg_scale(x, 0.5), upper);
}

static erg_value inverse_gamma_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return standard_gamma_tail(b, p[0], DIV(p[1], x), !upper);
}

static erg_value chisq(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value as_gamma[] = {erg_scale(p[0], 0.5), erg_constant(0.5)};
  return gamma_density(b, x, as_gamma);
}

static erg_value inverse_gamma(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value kernel = ADD(MUL(erg_shift(p[0], 1), LOG(x)), DIV(p[1], x));
  return above_zero(b, x, SUB(gamma_constant(b, p), kernel));
}

/* weight * log(1 - x), where no weight on log 0 counts as 0. */
static erg_value weighted_log_rest(erg_builder *b, erg_value weight, erg_value x) {
  if (erg_is_constant(weight) && weight.number == 0)
    return weight;
  return MUL(weight, CALL(LOG1P, negated(x)));
}

static erg_value beta(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value left = erg_weighted_log_value(b, erg_shift(p[0], -1), x);
  erg_value right = weighted_log_rest(b, erg_shift(p[1], -1), x);
  return SUB(ADD(left, right), CALL2(LBETA, p[0], p[1]));
}

static erg_value beta_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return erg_ternary(b, ERG_OP_BETA_LOWER, p[upper], p[!upper],
                     upper ? erg_shift(negated(x), 1) : x);
}

static erg_value student_t_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return CALL2(STUDENT_LOWER, p[0], tail_point(b, x, p + 1, upper));
}

static erg_value student_t(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value df = p[0];
  erg_value spread = CALL(LOG1P, DIV(erg_square(b, standardised(b, x, p + 1)), df));
  erg_value kernel = MUL(erg_scale(erg_shift(df, 1), 0.5), spread);
  erg_value area =
      ADD(CALL2(LBETA, erg_scale(df, 0.5), erg_constant(0.5)), erg_scale(LOG(df), 0.5));
  return negated(ADD(kernel, ADD(area, LOG(p[2]))));
}

static erg_value cauchy(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value spread = CALL(LOG1P, erg_square(b, standardised(b, x, p)));
  return erg_shift(negated(ADD(spread, LOG(p[1]))), -log(M_PI));
}

static erg_value cauchy_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return erg_scale(CALL2(ATAN2, erg_constant(1), tail_point(b, x, p, !upper)), M_1_PI);
}

static erg_value weibull_hazard(erg_builder *b, erg_value x, const erg_value *p) {
  return CALL(EXP, MUL(p[0], SUB(LOG(x), LOG(p[1]))));
}

static erg_value weibull(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value kernel =
      SUB(erg_weighted_log_value(b, erg_shift(p[0], -1), x), weibull_hazard(b, x, p));
  return ADD(kernel, SUB(LOG(p[0]), MUL(p[0], LOG(p[1]))));
}

static erg_value weibull_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return tail_from_hazard(b, weibull_hazard(b, x, p), upper);
}

static erg_value logistic(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value z = standardised(b, x, p);
  erg_value kernel = SUB(z, erg_scale(CALL2(LOG1P_EXP, z, erg_constant(1)), 2));
  return SUB(kernel, LOG(p[1]));
}

static erg_value logistic_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return CALL(INV_LOGIT, tail_point(b, x, p, upper));
}

static erg_value laplace(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value kernel = DIV(CALL(ABS, SUB(x, p[0])), p[1]);
  return erg_shift(negated(ADD(kernel, LOG(p[1]))), -M_LN2);
}

static erg_value laplace_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  erg_value z = tail_point(b, x, p, upper);
  erg_value smaller = erg_scale(CALL(EXP, negated(CALL(ABS, z))), 0.5);
  return erg_if_less(b, z, erg_constant(0), smaller, erg_shift(negated(smaller), 1));
}

/* From here on, the plain formulas for counts lose too many digits by cancellation. */
constexpr double LARGE_COUNT = 1e5;

/* The Poisson log density, as its peak less a term that is small near the peak. */
static erg_value poisson_near_peak(erg_builder *b, double count, erg_value mean) {
  erg_value excess = erg_scale(erg_shift(mean, -count), 1 / count);
  double peak = -erg_stirling_error(count) - 0.5 * log(count) - ERG_LOG_SQRT_2PI;
  erg_value near = erg_scale(CALL(LOG1PMX, excess), count);
  erg_value far_below = erg_scale(SUB(LOG(erg_scale(mean, 1 / count)), excess), count);
  return erg_shift(erg_if_less(b, excess, erg_constant(-0.5), far_below, near), peak);
}

static erg_value bernoulli(erg_builder *b, erg_value x, const erg_value *p) {
  return CALL2(BERNOULLI, x, p[0]);
}

static erg_value bernoulli_logit(erg_builder *b, erg_value x, const erg_value *p) {
  return negated(CALL2(LOG1P_EXP, p[0], erg_constant(1 - 2 * x.number)));
}

static double log_choose(double size, double count) {
  return count <= 0 || count >= size ? 0 : -log1p(size) - erg_lbeta(size - count + 1, count + 1);
}

static erg_value binomial(erg_builder *b, erg_value x, const erg_value *p) {
  double size = p[0].number;
  if (fmin(x.number, size - x.number) >= LARGE_COUNT) {
    erg_value successes = erg_scale(p[1], size);
    erg_value both = ADD(poisson_near_peak(b, x.number, successes),
                         poisson_near_peak(b, size - x.number, SUB(p[0], successes)));
    return SUB(both, poisson_near_peak(b, size, p[0]));
  }
  erg_value kernel = ADD(CALL2(TIMES_LOG, x, p[1]), weighted_log_rest(b, SUB(p[0], x), p[1]));
  return erg_shift(kernel, log_choose(size, x.number));
}

static erg_value binomial_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  erg_value shapes[] = {erg_shift(x, 1), SUB(p[0], x)};
  return x.number >= p[0].number ? erg_constant(!upper) : beta_tail(b, p[1], shapes, !upper);
}

static erg_value times_count(erg_value x, double count) {
  return count == 0 ? erg_constant(0) : erg_scale(x, count);
}

/* Counting the rarer outcome keeps the two terms from cancelling. */
static erg_value binomial_logit(erg_builder *b, erg_value x, const erg_value *p) {
  double size = p[0].number;
  double sign = 2 * x.number <= size ? 1 : -1;
  erg_value rare = times_count(p[1], sign * fmin(x.number, size - x.number));
  erg_value kernel = SUB(rare, times_count(CALL2(LOG1P_EXP, p[1], erg_constant(sign)), size));
  return erg_shift(kernel, log_choose(size, x.number));
}

static erg_value poisson(erg_builder *b, erg_value x, const erg_value *p) {
  if (x.number >= LARGE_COUNT)
    return poisson_near_peak(b, x.number, p[0]);
  bool has_log_link = b->graph.nodes[p[0].node].op == ERG_OP_EXP;
  erg_value gain = has_log_link ? erg_weighted_log_value(b, x, p[0]) : CALL2(TIMES_LOG, x, p[0]);
  return erg_shift(SUB(gain, p[0]), -erg_lgamma(x.number + 1));
}

static erg_value poisson_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return standard_gamma_tail(b, erg_shift(x, 1), p[0], !upper);
}

static erg_value poisson_log(erg_builder *b, erg_value x, const erg_value *p) {
  if (x.number >= LARGE_COUNT)
    return poisson_near_peak(b, x.number, CALL(EXP, p[0]));
  return erg_shift(SUB(times_count(p[0], x.number), CALL(EXP, p[0])), -erg_lgamma(x.number + 1));
}

static erg_value negative_binomial(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value failures = CALL2(TIMES_LOG, x, erg_shift(negated(p[1]), 1));
  erg_value kernel = ADD(MUL(p[0], LOG(p[1])), failures);
  if (x.number <= 0)
    return kernel;
  return erg_shift(SUB(kernel, CALL2(LBETA, p[0], x)), -log(x.number));
}

static erg_value geometric(erg_builder *b, erg_value x, const erg_value *p) {
  erg_value one_success[] = {erg_constant(1), p[0]};
  return negative_binomial(b, x, one_success);
}

static erg_value negative_binomial_tail(erg_builder *b, erg_value x, const erg_value *p,
                                        bool upper) {
  erg_value shapes[] = {p[0], erg_shift(x, 1)};
  return beta_tail(b, p[1], shapes, upper);
}

static erg_value geometric_tail(erg_builder *b, erg_value x, const erg_value *p, bool upper) {
  return tail_from_hazard(b, negated(weighted_log_rest(b, erg_shift(x, 1), p[0])), upper);
}

const erg_formulas *erg_find_formulas(const char *name) {
  static const erg_formulas table[] = {
      {"normal", normal, normal_tail},
      {"truncated_normal", truncated_normal, nullptr},
      {"lognormal", lognormal, lognormal_tail},
      {"uniform", uniform, uniform_tail},
      {"exponential", exponential, exponential_tail},
      {"gamma", gamma_density, gamma_tail},
      {"chisq", chisq, chisq_tail},
      {"inverse_gamma", inverse_gamma, inverse_gamma_tail},
      {"beta", beta, beta_tail},
      {"student_t", student_t, student_t_tail},
      {"cauchy", cauchy, cauchy_tail},
      {"weibull", weibull, weibull_tail},
      {"logistic", logistic, logistic_tail},
      {"laplace", laplace, laplace_tail},
      {"bernoulli", bernoulli, nullptr},
      {"bernoulli_logit", bernoulli_logit, nullptr},
      {"binomial", binomial, binomial_tail},
      {"binomial_logit", binomial_logit, nullptr},
      {"poisson", poisson, poisson_tail},
      {"poisson_log", poisson_log, nullptr},
      {"negative_binomial", negative_binomial, negative_binomial_tail},
      {"geometric", geometric, geometric_tail},
  };
  for (size_t i = 0; i < sizeof table / sizeof *table; i++)
    if (strcmp(table[i].name, name) == 0)
      return &table[i];
  return nullptr;
}
