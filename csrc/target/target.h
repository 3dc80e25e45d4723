/* A log density over a flat array of numbers. Each chain has an instance of its own. */
#ifndef ERG_TARGET_TARGET_H
#define ERG_TARGET_TARGET_H

#include <stddef.h>

typedef struct erg_target erg_target;
struct erg_target {
  /* Returns the log density at x: -infinity outside the support, NaN at a bad point (an invalid
   * parameter, or arithmetic that gave NaN). Fills `gradient` unless that is nullptr; it means
   * something only beside a finite result. Unless `thread_safe`, the call may never return. */
  double (*eval)(erg_target *target, const double *x, double *gradient);
  size_t dim;
  bool has_gradient;
  bool thread_safe; /* eval touches no Lua state */
};

#endif
