/* Climbs from several starts, weighed against each other. */
#ifndef ERG_ADAPT_CONTEST_H
#define ERG_ADAPT_CONTEST_H

#include "adapt/climb.h"
#include "adapt/hessian.h"

enum { ERG_MOST_WEIGHED = 20, ERG_MOST_PEAKS = 8 };

/* A peak matters unless the log of its mass is this far below another's. */
constexpr double ERG_DECISIVE_GAIN = 5.0;

/* Where a climb ended: the log of the mass there, and the log density of its peak or NaN. */
typedef struct {
  double mass, height;
} erg_summit;

typedef struct {
  erg_summit summit;
  double *top, *start; /* the start is in the peak's typical set */
} erg_peak;

typedef struct {
  erg_target target; /* `inner`, with its evaluations counted */
  erg_target *inner;
  size_t evaluations;
  erg_stream *stream;
  erg_climber *climber;
  erg_hessian *hessian; /* nullptr past ERG_MOST_WEIGHED dimensions, where no peaks are sought */
  erg_point best, rival;
  double *best_scales, *rival_scales, *between;
  erg_summit summit;              /* of `best`; NaN before the first climb */
  erg_peak peaks[ERG_MOST_PEAKS]; /* the heaviest so far, in that order */
  size_t peak_count;
} erg_contest;

erg_contest erg_contest_new(erg_arena *arena, erg_target *target, erg_stream *stream);

/* Evaluates rival.x, and returns whether the density is finite there. */
bool erg_enter_rival(erg_contest *self);

/* The same for a random point within 2 of `centre` in every coordinate. */
bool erg_enter_rival_near(erg_contest *self, double centre);

/* Climbs from the rival, which becomes the best only if it has decisively more mass. Returns
 * whether the climb was a surprise: it ended at no mass, or far from the best so far. */
bool erg_climb_rival(erg_contest *self);

#endif
