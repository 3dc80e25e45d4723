/* Limited-memory BFGS, uphill, in coordinates divided by given scales. A target
 * without a gradient gets central differences. */
#ifndef ERG_ADAPT_ASCENT_H
#define ERG_ADAPT_ASCENT_H

#include "base/arena.h"
#include "kernel/kernel.h"

typedef struct erg_ascent erg_ascent;

typedef struct {
  int most_steps;
  double stride;    /* the share of each quasi-Newton step that is taken, at most 1 */
  double steepness; /* it stops once the squared length of the scaled gradient is below this */
} erg_ascent_goal;

erg_ascent *erg_ascent_new(erg_arena *arena, size_t dim);

/* Moves the point uphill. Returns the squared length of the scaled gradient where it stopped. */
double erg_ascend(erg_ascent *ascent, erg_target *target, erg_point *point, const double *scales,
                  erg_ascent_goal goal);

#endif
