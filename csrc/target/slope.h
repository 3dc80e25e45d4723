/* Checks a derivative against finite differences, in any units. */
#ifndef ERG_TARGET_SLOPE_H
#define ERG_TARGET_SLOPE_H

#include "target/target.h"

/* Whether the target's derivative in coordinate i is clearly not `claimed`; if so it is `*slope`.
 * Where the differences do not settle, as at a kink, a bound or in rounding noise, nothing is
 * refuted. `log_density` is the finite value at x, which is changed and put back. */
bool erg_refutes_slope(erg_target *target, double *x, double log_density, size_t i, double claimed,
                       double *slope);

#endif
