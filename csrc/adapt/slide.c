#include "adapt/slide.h"

#include <math.h>
#include <string.h>

#include "adapt/line_search.h"

/* The density along a straight line, as a target of one coordinate. */
typedef struct {
  erg_target target;
  erg_target *inner;
  const double *origin;
  double *direction, *x;
} line;

static double eval_on_line(erg_target *target, const double *distance, double *) {
  line *self = (line *)target;
  for (size_t i = 0; i < self->inner->dim; i++)
    self->x[i] = self->origin[i] + *distance * self->direction[i];
  return self->inner->eval(self->inner, self->x, nullptr);
}

/* Uphill by equal steps in the steep coordinates, and not at all in the others. */
static void aim(line *self, double steep) {
  double *slopes = self->direction;
  self->inner->eval(self->inner, self->origin, slopes);
  for (size_t i = 0; i < self->inner->dim; i++)
    slopes[i] = fabs(slopes[i]) > steep ? copysign(1, slopes[i]) : 0;
}

void erg_slide(erg_target *target, erg_point *point, double *work) {
  line way = {.target = {.eval = eval_on_line, .dim = 1},
              .inner = target,
              .origin = point->x,
              .direction = work,
              .x = work + target->dim};
  for (;;) {
    double hidden = erg_resolved_change(point->log_density, 1);
    if (hidden == 1 || point->log_density > 0)
      return;
    aim(&way, hidden);
    double distance = 0;
    erg_point place = {.x = &distance, .log_density = point->log_density};
    erg_maximize_coordinate(&way.target, &place, 0, 1 / sqrt(hidden), 1);
    if (place.log_density < 1e-3 * point->log_density)
      return; /* they do not belong together */
    point->log_density = eval_on_line(&way.target, &distance, nullptr);
    point->has_gradient = false;
    memcpy(point->x, way.x, target->dim * sizeof(double));
  }
}
