#include "base/elementwise.h"

#include "base/special.h"
#include "base/vectorised.h"

#define DEFINE_EACH(name, formula)                                                                 \
  ERG_VECTORISED static void name##_loop(size_t count, double *values) {                           \
    for (size_t i = 0; i < count; i++)                                                             \
      values[i] = formula(values[i]);                                                              \
  }                                                                                                \
  void name(size_t count, double *values) {                                                        \
    name##_loop(count, values);                                                                    \
  }

/* exp(x) - 1 from exp and log, which have vector forms. By Kahan's formula, the rounding of exp(x)
 * cancels between the difference and the log. */
static inline double expm1_from_exp(double x) {
  double power = exp(x);
  if (!(fabs(x) < 0.5))
    return power - 1;
  return power == 1 ? x : (power - 1) * (x / log(power));
}

static inline double signed_log1p(double x) {
  return x == 0 ? x : erg_log1p(x);
}

DEFINE_EACH(erg_exp_each, exp)
DEFINE_EACH(erg_log_each, log)
DEFINE_EACH(erg_expm1_each, expm1_from_exp)
DEFINE_EACH(erg_log1p_each, signed_log1p)
DEFINE_EACH(erg_logit_each, erg_logit)
DEFINE_EACH(erg_inv_logit_each, erg_inv_logit)

ERG_VECTORISED static void rough_lgammas(size_t count, const double *x, double *restrict results) {
  for (size_t i = 0; i < count; i++)
    results[i] = x[i] > 1e-300 && x[i] < 1e30 ? erg_rough_lgamma(x[i]) : NAN;
}

void erg_lgamma_each(size_t count, double *values) {
  enum { FEWEST = 8, BATCH = 64 };
  while (count >= FEWEST) {
    double rough[BATCH];
    size_t size = count < BATCH ? count : BATCH;
    rough_lgammas(size, values, rough);
    for (size_t i = 0; i < size; i++)
      values[i] = rough[i] > 1 ? rough[i] : erg_lgamma(values[i]);
    values += size;
    count -= size;
  }
  for (size_t i = 0; i < count; i++)
    values[i] = erg_lgamma(values[i]);
}
