/* Every elementwise operation of the graph, with its value and its slopes, written once for
 * scalars and vectors alike. A row is
 *
 *   X(name, operands, costly, kept, value, slope in a, slope in b, slope in c)
 *
 * in terms of the operands a, b and c, of `kept`, a by-product that the forward pass stores for
 * the slopes, and of the value y. run/lanes.h defines the functions. A `costly` operation calls a
 * mathematical library, so it is worth gathering even a few of them into a vector. */
#ifndef ERG_GRAPH_OPERATIONS_H
#define ERG_GRAPH_OPERATIONS_H

/* clang-format off */
#define ERG_OPERATIONS(X)                                                                          \
  X(ROUNDED, 1, false, NONE, a, K(1), NONE, NONE) /* keeps a sum from being regrouped */           \
  X(MULTIPLY, 2, false, NONE, a * b, b, a, NONE)                                                   \
  X(DIVIDE, 2, false, NONE, a / b, 1 / b, -y / b, NONE)                                            \
  X(MULTIPLY_ADD, 3, false, NONE, a * b + c, b, a, K(1))                                           \
  X(SQUARE, 1, false, NONE, a * a, 2 * a, NONE, NONE)                                              \
  X(SCALED_SQUARE, 2, false, NONE, a * a * b, 2 * a * b, a * a, NONE)                              \
  X(SQRT, 1, false, NONE, real_sqrt(a), inverse_or_zero(2 * y), NONE, NONE)                        \
  X(ABS, 1, false, NONE, real_abs(a), IF(a < 0, K(-1), K(1)), NONE, NONE)                          \
  X(MIN, 2, false, NONE, IF(b < a, b, a), IF(b < a, K(0), K(1)), IF(b < a, K(1), K(0)), NONE)      \
  X(MAX, 2, false, NONE, IF(a < b, b, a), IF(a < b, K(0), K(1)), IF(a < b, K(1), K(0)), NONE)      \
  X(LESS, 2, false, NONE, IF(a < b, K(1), K(0)), NONE, NONE, NONE)                                 \
  X(AT_MOST, 2, false, NONE, IF(a <= b, K(1), K(0)), NONE, NONE, NONE)                             \
  X(EQUAL, 2, false, NONE, IF(a == b, K(1), K(0)), NONE, NONE, NONE)                               \
  X(SELECT, 3, false, NONE, IF(a != 0, b, c), NONE, a, 1 - a)                                      \
  X(REQUIRE_POSITIVE, 1, false, NONE, IF(a > 0, a - a, K(NAN)), NONE, NONE, NONE)                  \
  X(REQUIRE_NONNEGATIVE, 1, false, NONE, IF(a >= 0, a - a, K(NAN)), NONE, NONE, NONE)              \
  X(EXP, 1, true, NONE, real_exp(a), y, NONE, NONE)                                                \
  X(EXPM1, 1, true, NONE, EACH(expm1, a), real_exp(a), NONE, NONE)                                 \
  X(LOG, 1, true, NONE, real_log(a), 1 / a, NONE, NONE)                                            \
  X(LOG1P, 1, true, NONE, real_log1p(a), 1 / (1 + a), NONE, NONE)                                  \
  X(LOG1PMX, 1, true, NONE, EACH(erg_log1pmx, a), -a / (1 + a), NONE, NONE)                        \
  X(TIMES_LOG, 2, true, real_log(b), IF(a == 0, IF(b >= 0, K(0), K(NAN)), a * kept),               \
    kept, IF(a == 0, K(0), a / b), NONE)                                                           \
  X(POWER, 2, true, NONE, real_pow(a, b),                                                          \
    power_slope(a, b, y), IF(y == 0, K(0), y * real_log(a)), NONE)                                 \
  X(INV_LOGIT, 1, true, real_exp(-real_abs(a)), share(a, kept),                                    \
    kept / ((1 + kept) * (1 + kept)), NONE, NONE)                                                  \
  X(LOG1P_EXP, 2, true, decay(a), IF(a * b > 0, a * b, K(0)) + real_log1p(kept),                   \
    b * share(a * b, kept), NONE, NONE) /* of a * b, where b is 1 or -1 */                         \
  X(BERNOULLI, 2, true, NONE, real_log(chance(a, b)), NONE, 1 / (b - (1 - a)), NONE)               \
  X(LOG_ADD_EXP, 2, true, decay(IF(a == b, K(0), a - b)), IF(a < b, b, a) + real_log1p(kept),      \
    share(a - b, kept), share(b - a, kept), NONE)                                                  \
  X(SIN, 1, true, NONE, real_sin(a), real_cos(a), NONE, NONE)                                      \
  X(COS, 1, true, NONE, real_cos(a), -real_sin(a), NONE, NONE)                                     \
  X(TAN, 1, true, NONE, EACH(tan, a), 1 + y * y, NONE, NONE)                                       \
  X(TANH, 1, true, NONE, EACH(tanh, a), 1 - y * y, NONE, NONE)                                     \
  X(ASIN, 1, true, NONE, EACH(asin, a), arcsine_slope(a), NONE, NONE)                              \
  X(ACOS, 1, true, NONE, EACH(acos, a), -arcsine_slope(a), NONE, NONE)                             \
  X(ATAN2, 2, true, NONE, EACH2(atan2, a, b), b / (a * a + b * b), -a / (a * a + b * b), NONE)     \
  X(LGAMMA, 1, true, NONE, EACH(erg_lgamma, a), EACH(erg_digamma, a), NONE, NONE)                  \
  X(LBETA, 2, true, NONE, EACH2(erg_lbeta, a, b),                                                  \
    EACH2(erg_lbeta_da, a, b), EACH2(erg_lbeta_da, b, a), NONE)                                    \
  X(GAMMA_LOWER, 2, true, NONE, EACH2(erg_gamma_lower, a, b),                                      \
    EACH2(erg_gamma_lower_dshape, a, b), EACH2(erg_gamma_lower_dx, a, b), NONE)                    \
  X(GAMMA_UPPER, 2, true, NONE, EACH2(erg_gamma_upper, a, b),                                      \
    -EACH2(erg_gamma_lower_dshape, a, b), -EACH2(erg_gamma_lower_dx, a, b), NONE)                  \
  X(STUDENT_LOWER, 2, true, NONE, EACH2(erg_student_lower, a, b),                                  \
    EACH2(erg_student_lower_ddf, a, b), EACH2(erg_student_lower_dz, a, b), NONE)                   \
  X(BETA_LOWER, 3, true, NONE, EACH3(erg_beta_lower, a, b, c), EACH3(erg_beta_lower_da, a, b, c),  \
    EACH3(erg_beta_lower_db, a, b, c), EACH3(erg_beta_lower_dx, a, b, c))                          \
  X(NORMAL_CDF, 1, true, NONE, EACH(erg_normal_cdf, a),                                            \
    real_exp(-0.5 * a * a - ERG_LOG_SQRT_2PI), NONE, NONE)                                         \
  X(LOG_NORMAL_CDF, 1, true, NONE, EACH(erg_log_normal_cdf, a),                                    \
    normal_hazard(a, y), NONE, NONE)
/* clang-format on */

#define ERG_OP_NAME(name, ...) ERG_OP_##name,
typedef enum {
  ERG_OPERATIONS(ERG_OP_NAME)
  /* The rest are not elementwise. */
  ERG_OP_CONSTANT,
  ERG_OP_INPUT,
  ERG_OP_LINEAR,   /* a constant plus a weighted sum of any number of nodes */
  ERG_OP_NORM,     /* |Mx|^2 for a constant matrix M */
  ERG_OP_GAUSSIAN, /* see run/gaussian.h */
  ERG_OP_COUNT
} erg_op;
#undef ERG_OP_NAME

/* Whether it takes a whole vector of operands to one number. */
static inline bool erg_op_is_dense(erg_op op) {
  return op == ERG_OP_NORM || op == ERG_OP_GAUSSIAN;
}

static inline int erg_op_operands(erg_op op) {
#define ERG_OP_OPERANDS(name, operands, ...) operands,
  static const int counts[ERG_OP_COUNT] = {ERG_OPERATIONS(ERG_OP_OPERANDS)};
#undef ERG_OP_OPERANDS
  return counts[op];
}

static inline bool erg_op_is_costly(erg_op op) {
#define ERG_OP_COSTLY(name, operands, costly, ...) costly,
  static const bool flags[ERG_OP_COUNT] = {ERG_OPERATIONS(ERG_OP_COSTLY)};
#undef ERG_OP_COSTLY
  return flags[op];
}

/* Whether every slope is zero. */
static inline bool erg_op_is_flat(erg_op op) {
  return op == ERG_OP_LESS || op == ERG_OP_AT_MOST || op == ERG_OP_EQUAL ||
         op == ERG_OP_REQUIRE_POSITIVE || op == ERG_OP_REQUIRE_NONNEGATIVE;
}

/* The value of an elementwise operation. */
double erg_op_value(erg_op op, double a, double b, double c);

#endif
