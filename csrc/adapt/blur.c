#include "adapt/blur.h"

#include <math.h>

#include "base/linalg.h"

enum { MOST_SHRINKS = 4 };

static double eval_side(erg_blur *blur, const double *x, double side, double *gradient) {
  for (size_t i = 0; i < blur->target.dim; i++)
    blur->x[i] = x[i] + side * blur->offsets[i];
  return blur->inner->eval(blur->inner, blur->x, gradient);
}

static double eval(erg_target *target, const double *x, double *gradient) {
  erg_blur *blur = (erg_blur *)target;
  double ahead = eval_side(blur, x, 1, gradient);
  if (!isfinite(ahead))
    return ahead;
  double behind = eval_side(blur, x, -1, gradient ? blur->gradient : nullptr);
  for (size_t i = 0; gradient && i < target->dim; i++)
    gradient[i] = gradient[i] / 2 + blur->gradient[i] / 2;
  return ahead / 2 + behind / 2;
}

erg_blur erg_blur_new(erg_arena *arena, size_t dim) {
  double *block = ERG_NEW(arena, double, 3 * dim);
  return (erg_blur){.target = {.eval = eval, .dim = dim},
                    .offsets = block,
                    .x = block + dim,
                    .gradient = block + 2 * dim};
}

double erg_blur_around(erg_blur *blur, erg_target *inner, const erg_point *point,
                       const double *scales, erg_stream *stream) {
  size_t dim = inner->dim;
  blur->inner = inner;
  blur->target.has_gradient = inner->has_gradient;
  for (size_t i = 0; i < dim; i++)
    blur->offsets[i] = erg_stream_below(stream, 2) ? scales[i] : -scales[i];
  double least = point->log_density - (4 + 2.0 * dim); /* a normal density loses dim / 2 */
  for (int shrinks = 1; shrinks <= MOST_SHRINKS; shrinks++) {
    double blurred = eval(&blur->target, point->x, nullptr);
    if (isfinite(blurred) && blurred >= least)
      return blurred;
    for (size_t i = 0; i < dim; i++)
      blur->offsets[i] = shrinks < MOST_SHRINKS ? 0.3 * blur->offsets[i] : 0;
  }
  return point->log_density;
}

void erg_unblur(const erg_blur *blur, erg_point *point) {
  erg_axpy(blur->target.dim, 1, blur->offsets, point->x);
  point->log_density = blur->inner->eval(blur->inner, point->x, nullptr);
}
