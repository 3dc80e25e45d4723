/* The type `real`, of ERG_LANES doubles, and the operations of graph/operations.h on it. Define
 * ERG_LANES before including this. Vectors use the extensions that gcc and clang share. */
#ifndef ERG_GRAPH_RUN_LANES_H
#define ERG_GRAPH_RUN_LANES_H

#include <math.h>
#include <stdint.h>

#include "base/cpu.h"
#include "base/special.h"
#include "graph/operations.h"
#include "graph/run/tails.h"

#if ERG_LANES == 1

typedef double real;
#define K(number) ((double)(number))
#define IF(condition, x, y) ((condition) ? (x) : (y))
#define EACH(function, a) function(a)
#define EACH2(function, a, b) function(a, b)
#define EACH3(function, a, b, c) function(a, b, c)
#define real_abs fabs
#define real_sqrt sqrt

#else

typedef double real __attribute__((vector_size(8 * ERG_LANES), aligned(8), may_alias));
typedef int64_t real_bits __attribute__((vector_size(8 * ERG_LANES)));

/* Subtracting zero keeps the sign of -0, so the compiler makes this a plain broadcast. */
#define K(number) ((double)(number) - (real){0})
#define IF(condition, x, y) choose((real_bits)(condition), x, y)
#define EACH(function, a) each_lane(function, a)
#define EACH2(function, a, b) each_lane_pair(function, a, b)
#define EACH3(function, a, b, c) each_lane_triple(function, a, b, c)

ERG_INLINED real choose(real_bits condition, real x, real y) {
  return (real)((condition & (real_bits)x) | (~condition & (real_bits)y));
}

ERG_INLINED real each_lane(double (*function)(double), real a) {
  for (int lane = 0; lane < ERG_LANES; lane++)
    a[lane] = function(a[lane]);
  return a;
}

ERG_INLINED real each_lane_pair(double (*function)(double, double), real a, real b) {
  for (int lane = 0; lane < ERG_LANES; lane++)
    a[lane] = function(a[lane], b[lane]);
  return a;
}

ERG_INLINED real each_lane_triple(double (*function)(double, double, double), real a, real b,
                                  real c) {
  for (int lane = 0; lane < ERG_LANES; lane++)
    a[lane] = function(a[lane], b[lane], c[lane]);
  return a;
}

ERG_INLINED real real_abs(real a) {
  return (real)((real_bits)a & INT64_MAX);
}

#endif

#if ERG_DISPATCH && ERG_LANES > 1

#include <immintrin.h>

/* glibc's libmvec, under the names of the x86-64 vector ABI. */
#if ERG_LANES == 8
#define VECTOR_ABI(name) __asm__("_ZGVeN8" name)
#define real_sqrt _mm512_sqrt_pd
#elif ERG_LANES == 4
#define VECTOR_ABI(name) __asm__("_ZGVdN4" name)
#define real_sqrt _mm256_sqrt_pd
#else
#define VECTOR_ABI(name) __asm__("_ZGVbN2" name)
#define real_sqrt _mm_sqrt_pd
#endif
real real_exp(real a) VECTOR_ABI("v_exp");
real real_log(real a) VECTOR_ABI("v_log");
real real_sin(real a) VECTOR_ABI("v_sin");
real real_cos(real a) VECTOR_ABI("v_cos");
real real_pow(real a, real b) VECTOR_ABI("vv_pow");

#else

#define real_exp(a) EACH(exp, a)
#define real_log(a) EACH(log, a)
#define real_sin(a) EACH(sin, a)
#define real_cos(a) EACH(cos, a)
#define real_pow(a, b) EACH2(pow, a, b)
#if ERG_LANES > 1
#define real_sqrt(a) EACH(sqrt, a)
#endif

#endif

#define NONE K(0)

/* The log of the rounded sum, plus the first-order effect of what the rounding lost. */
ERG_INLINED real real_log1p(real a) {
  real sum = 1 + a;
  real lost = a - (sum - 1);
  return real_log(sum) + IF(real_abs(a) < 1, lost / sum, K(0));
}

/* exp(-|a|). It stops at 1e-304, short of the slow paths of exp and of subnormal numbers. */
ERG_INLINED real decay(real a) {
  real distance = real_abs(a);
  return real_exp(-IF(distance > 700, K(700), distance));
}

/* 1 / (1 + exp(-a)), given exp(-|a|). */
ERG_INLINED real share(real a, real decayed) {
  return IF(a < 0, decayed, K(1)) / (1 + decayed);
}

/* The probability of an outcome, 0 or 1, given that of 1; NaN if that is no probability. */
ERG_INLINED real chance(real outcome, real p) {
  return IF(p >= 0, IF(p <= 1, IF(outcome != 0, p, 1 - p), K(NAN)), K(NAN));
}

/* An infinite slope is met where an argument is pinned, as in sqrt(max(0, x)). Zero suits. */
ERG_INLINED real inverse_or_zero(real a) {
  return IF(a == 0, K(0), 1 / a);
}

ERG_INLINED real arcsine_slope(real a) {
  return inverse_or_zero(real_sqrt((1 - a) * (1 + a)));
}

ERG_INLINED real power_slope(real a, real b, real y) {
  return IF(a == 0, IF(b == 1, K(1), K(0)), b * y / a);
}

/* The normal density over its cdf, given the cdf's log. Far left, the exponent would cancel. */
ERG_INLINED real normal_hazard(real a, real log_cdf) {
  real series = -a - 1 / a + 2 / (a * a * a);
  return IF(a < -100, series, real_exp(-0.5 * a * a - ERG_LOG_SQRT_2PI - log_cdf));
}

/* With a constant `op`, each of these compiles to one expression of the table. */

ERG_INLINED bool op_keeps(erg_op op) {
  return op == ERG_OP_TIMES_LOG || op == ERG_OP_INV_LOGIT || op == ERG_OP_LOG1P_EXP ||
         op == ERG_OP_LOG_ADD_EXP;
}

ERG_INLINED real op_value(erg_op op, real a, real b, real c, real *by_product) {
#define VALUE(name, operands, costly, kept_formula, value, ...)                                    \
  if (op == ERG_OP_##name) {                                                                       \
    real kept = kept_formula;                                                                      \
    if (op_keeps(op))                                                                              \
      *by_product = kept;                                                                          \
    return value;                                                                                  \
  }
  ERG_OPERATIONS(VALUE)
#undef VALUE
  return NONE;
}

ERG_INLINED real op_slope(erg_op op, int operand, real a, real b, real c, real y, real kept) {
#define SLOPE(name, operands, costly, kept_formula, value, in_a, in_b, in_c)                       \
  if (op == ERG_OP_##name) {                                                                       \
    if (operand == 0)                                                                              \
      return in_a;                                                                                 \
    if (operand == 1)                                                                              \
      return in_b;                                                                                 \
    return in_c;                                                                                   \
  }
  ERG_OPERATIONS(SLOPE)
#undef SLOPE
  return NONE;
}

#endif
