/* The mean of a target at two points, x plus and minus fixed offsets of about a standard deviation.
 *
 * For a normal density that is the same but for a constant. A funnel, though, has no neck any more:
 * its members stay spread out, so their scale cannot shrink far below the offsets. A climb on the
 * blurred target therefore gains mass, where one on the density itself may gain only height. */
#ifndef ERG_ADAPT_BLUR_H
#define ERG_ADAPT_BLUR_H

#include "base/arena.h"
#include "kernel/kernel.h"

typedef struct {
  erg_target target;
  erg_target *inner;
  double *offsets, *x, *gradient;
} erg_blur;

erg_blur erg_blur_new(erg_arena *arena, size_t dim);

/* Aims the blur at `inner`, with offsets of random sign: as large as the scales, or smaller if the
 * density at the point cannot bear those. Returns the blurred log density there. */
double erg_blur_around(erg_blur *blur, erg_target *inner, const erg_point *point,
                       const double *scales, erg_stream *stream);

/* Moves a point to the first of its two blurred places, and gives it the density of `inner`. */
void erg_unblur(const erg_blur *blur, erg_point *point);

#endif
