/* Climbing from a point of finite density, in any units and with or without a gradient. */
#ifndef ERG_ADAPT_CLIMB_H
#define ERG_ADAPT_CLIMB_H

#include "adapt/ascent.h"
#include "adapt/blur.h"
#include "adapt/sweep.h"

/* Room to work in. It keeps nothing between calls. */
typedef struct {
  erg_sweeper *sweeper;
  erg_ascent *ascent;
  erg_blur blur;
  erg_point scout;
  double *scout_scales;
} erg_climber;

erg_climber *erg_climber_new(erg_arena *arena, size_t dim);

/* Moves a point towards the typical set. It stops short of the mode, so that starts stay apart and
 * do not slide down a funnel. Writes each coordinate's conditional standard deviation there. */
void erg_climb(erg_climber *climber, erg_target *target, erg_point *point, erg_stream *stream,
               double *scales);

/* The same scales where the point is. */
void erg_measure_scales(erg_climber *climber, erg_target *target, erg_point *point,
                        erg_stream *stream, double *scales);

/* Moves a point to a local maximum. Returns false if the density seems to have none. */
bool erg_maximize(erg_climber *climber, erg_target *target, erg_point *point, erg_stream *stream,
                  double *scales);

/* The first part of erg_climb, which stops where the slopes are gentle. */
void erg_climb_slopes(erg_climber *climber, erg_target *target, erg_point *point,
                      erg_stream *stream, double *scales);

/* Goes on from there to within about 0.01 of the top, and returns whether it found one. */
bool erg_climb_to_top(erg_climber *climber, erg_target *target, erg_point *point,
                      erg_stream *stream, double *scales);

/* Sends climber->scout from the point towards the top, and returns whether it gained much. */
bool erg_scout_ahead(erg_climber *climber, erg_target *target, const erg_point *point,
                     const double *scales);

/* Height times width, so that a narrow peak is not preferred for its height alone. A width that is
 * lost in rounding counts as none. */
double erg_log_mass(const erg_point *point, size_t dim, const double *scales);

void erg_copy_point(size_t dim, const erg_point *from, erg_point *to);

#endif
