/* Makes a family's erg_vector_loop from its function of one value, or from a simpler one that
 * returns NaN in the hard cases. Neither may use the law's `chance`. */
#ifndef ERG_DIST_LOOPS_H
#define ERG_DIST_LOOPS_H

#include "base/vectorised.h"
#include "dist/family.h"

#define ERG_DEFINE_LOGPDFS(name, logpdf) ERG_DEFINE_LOOP(name, logpdf(&law, x[i]))
#define ERG_DEFINE_TAILS(name, tail) ERG_DEFINE_LOOP(name, tail(&law, x[i], side > 0))
#define ERG_DEFINE_QUANTILES(name, inverse)                                                        \
  ERG_DEFINE_LOOP(name, inverse(&law, erg_smaller_tail(x[i]), (x[i] > 0.5 ? -side : side) > 0))

#define ERG_DEFINE_LOOP(name, result)                                                              \
  ERG_VECTORISED static void name(const erg_laws *laws, bool upper, size_t count, const double *x, \
                                  double *restrict results) {                                      \
    /* As wide as a value, or a vector would hold 64 of each. */                                   \
    [[maybe_unused]] double side = upper ? 1 : -1;                                                 \
    erg_law law = *laws->law;                                                                      \
    if (!laws->constants) {                                                                        \
      for (size_t i = 0; i < count; i++)                                                           \
        results[i] = result;                                                                       \
      return;                                                                                      \
    }                                                                                              \
    for (size_t i = 0; i < count; i++) {                                                           \
      for (int k = 0; k < ERG_MAX_PARAMETERS; k++)                                                 \
        law.p[k] = laws->columns[k][i];                                                            \
      law.constant = laws->constants[i];                                                           \
      results[i] = result;                                                                         \
    }                                                                                              \
  }

#endif
