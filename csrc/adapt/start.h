/* Finding a start, and climbing from it, in any units and with or without a gradient. */
#ifndef ERG_ADAPT_START_H
#define ERG_ADAPT_START_H

#include "base/arena.h"
#include "kernel/kernel.h"

/* Looks for a point with a finite density: between -2 and 2 first, then at ever more extreme
 * magnitudes. Returns false after a few thousand evaluations. */
bool erg_find_start(erg_target *target, erg_point *point, erg_stream *stream);

/* A start for a chain that was given none: the best of a few climbs from erg_find_start. A later
 * climb wins only if the earlier one ended where there is next to no mass, so chains still spread
 * over the modes that matter. */
bool erg_choose_start(erg_arena *arena, erg_target *target, erg_point *point, erg_stream *stream);

/* Room to work in. It keeps nothing between calls. */
typedef struct erg_climber erg_climber;

erg_climber *erg_climber_new(erg_arena *arena, size_t dim);

/* Moves a point towards the typical set. It stops short of the mode, so that starts stay apart and
 * do not slide down a funnel. Writes each coordinate's conditional standard deviation there. */
void erg_climb(erg_climber *climber, erg_target *target, erg_point *point, erg_stream *stream,
               double *scales);

/* The same scales where the point is. */
void erg_measure_scales(erg_target *target, erg_point *point, double *scales);

/* Moves a point to a local maximum. Returns false if the density seems to have none. */
bool erg_maximize(erg_climber *climber, erg_target *target, erg_point *point, erg_stream *stream,
                  double *scales);

#endif
