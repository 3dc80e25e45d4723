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

static inline double signed_log1p(double x) {
  return x == 0 ? x : erg_log1p(x);
}

DEFINE_EACH(erg_exp_each, exp)
DEFINE_EACH(erg_log_each, log)
DEFINE_EACH(erg_expm1_each, erg_expm1)
DEFINE_EACH(erg_log1p_each, signed_log1p)
DEFINE_EACH(erg_logit_each, erg_logit)
DEFINE_EACH(erg_inv_logit_each, erg_inv_logit)

ERG_VECTORISED static void rough_lgammas(size_t count, const double *x, double *restrict results) {
  for (size_t i = 0; i < count; i++)
    results[i] = x[i] > 1e-300 && x[i] < 1e30 ? erg_rough_lgamma(x[i]) : NAN;
}

void erg_lgamma_each(size_t count, double *values) {
  enum { BATCH = 64 };
  for (size_t start = 0; start < count; start += BATCH) {
    double rough[BATCH];
    size_t size = count - start < BATCH ? count - start : BATCH;
    rough_lgammas(size, values + start, rough);
    for (size_t i = 0; i < size; i++)
      values[start + i] = rough[i] > 1 ? rough[i] : erg_lgamma(values[start + i]);
  }
}
