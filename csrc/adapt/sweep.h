/* A pass over all coordinates that finds each one's scale and carries far-off ones home, however
 * many orders of magnitude that takes. */
#ifndef ERG_ADAPT_SWEEP_H
#define ERG_ADAPT_SWEEP_H

#include "base/arena.h"
#include "kernel/kernel.h"

/* A coordinate that could gain this much log density is about four standard deviations out. */
constexpr double ERG_FAR_OFF = 8.0;

/* Room to work in. It keeps nothing between calls. */
typedef struct erg_sweeper erg_sweeper;

typedef struct {
  double worth; /* a coordinate moves if it has more log density than this to gain */
  bool scatter; /* it lands about a standard deviation from its best value */
} erg_sweep_goal;

erg_sweeper *erg_sweeper_new(erg_arena *arena, size_t dim);

/* `scales` holds guesses, and gets each coordinate's conditional standard deviation. */
void erg_sweep(erg_sweeper *sweeper, erg_target *target, erg_point *point, erg_stream *stream,
               double *scales, erg_sweep_goal goal);

#endif
