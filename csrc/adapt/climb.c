/* A climb alternates two moves. A sweep finds each coordinate's scale and carries far-off
 * coordinates home, however many orders of magnitude that takes. Quasi-Newton steps in those
 * scales then follow ridges, on which single coordinates make no headway. They are taken on the
 * blurred density, so as not to slide down a funnel. */
#include "adapt/climb.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "adapt/line_search.h"

enum {
  MOST_ROUNDS = 60,
  MOST_TOP_ROUNDS = 4,
  MOST_SWEPT_SINGLY = 24, /* with more coordinates, gradients find most scales all at once */
  SHAKES = 4
};

/* A coordinate that could gain this much log density is about four standard deviations out. */
static const double FAR_OFF = 8;

static const erg_ascent_goal SCOUTING = {.most_steps = 50, .stride = 1, .steepness = 1e-12};

erg_climber *erg_climber_new(erg_arena *arena, size_t dim) {
  erg_climber *climber = ERG_NEW(arena, erg_climber, 1);
  double *block = ERG_NEW(arena, double, 6 * dim);
  *climber = (erg_climber){.ascent = erg_ascent_new(arena, dim),
                           .blur = erg_blur_new(arena, dim),
                           .gradient = block,
                           .shaken = block + dim,
                           .shaken_gradient = block + 2 * dim,
                           .curvatures = block + 3 * dim,
                           .scout = {.x = block + 4 * dim},
                           .scout_scales = block + 5 * dim};
  return climber;
}

/* Only an extreme value says anything about its units. */
static void guess_scales(size_t dim, const double *x, double *scales) {
  for (size_t i = 0; i < dim; i++) {
    double size = fabs(x[i]);
    scales[i] = size > 0 && size < 1e-4 ? size : fmax(1, 1e-3 * size);
  }
}

void erg_measure_scales(erg_target *target, erg_point *point, double *scales) {
  guess_scales(target->dim, point->x, scales);
  for (size_t i = 0; i < target->dim; i++)
    erg_measure_coordinate(target, point, i, &scales[i]);
}

/* Estimates the length of each row of the scaled Hessian, from how the gradient answers small
 * random moves of all coordinates. Returns false if a move left the support. */
static bool shake(erg_climber *climber, erg_target *target, const erg_point *point,
                  erg_stream *stream, const double *scales) {
  const double size = 1e-4;
  size_t dim = target->dim;
  target->eval(target, point->x, climber->gradient);
  memset(climber->curvatures, 0, dim * sizeof(double));
  for (int round = 0; round < SHAKES; round++) {
    for (size_t i = 0; i < dim; i++)
      climber->shaken[i] = point->x[i] + (erg_stream_bits(stream) & 1 ? size : -size) * scales[i];
    if (!isfinite(target->eval(target, climber->shaken, climber->shaken_gradient)))
      return false;
    for (size_t i = 0; i < dim; i++) {
      double answer = (climber->shaken_gradient[i] - climber->gradient[i]) * scales[i] / size;
      climber->curvatures[i] += answer * answer / SHAKES;
    }
  }
  for (size_t i = 0; i < dim; i++)
    climber->curvatures[i] = sqrt(climber->curvatures[i]);
  return true;
}

/* Updates the scales, and moves each coordinate that has more than `worth` to gain. With `scatter`,
 * it lands about a standard deviation from its best value. */
static void sweep(erg_climber *climber, erg_target *target, erg_point *point, erg_stream *stream,
                  double *scales, double worth, bool scatter) {
  bool shaken = target->has_gradient && target->dim > MOST_SWEPT_SINGLY &&
                shake(climber, target, point, stream, scales);
  for (size_t i = 0; i < target->dim; i++) {
    double curvature = climber->curvatures[i];
    if (shaken && curvature > 1e-2 && curvature < 1e7 &&
        fabs(climber->gradient[i] * scales[i]) < 1e4 * sqrt(curvature)) {
      scales[i] /= sqrt(curvature);
      continue;
    }
    double gain = erg_measure_coordinate(target, point, i, &scales[i]);
    if (gain <= erg_resolved_change(point->log_density, worth))
      continue;
    erg_maximize_coordinate(target, point, i, scales[i], worth / FAR_OFF);
    erg_measure_coordinate(target, point, i, &scales[i]);
    if (scatter)
      erg_nudge_coordinate(target, point, i, scales[i] * erg_stream_normal(stream), FAR_OFF);
  }
}

double erg_log_mass(const erg_point *point, size_t dim, const double *scales) {
  double total = point->log_density;
  for (size_t i = 0; i < dim; i++)
    total += scales[i] > 64 * DBL_EPSILON * fabs(point->x[i]) ? log(scales[i]) : -INFINITY;
  return total;
}

void erg_copy_point(size_t dim, const erg_point *from, erg_point *to) {
  memcpy(to->x, from->x, dim * sizeof(double));
  to->log_density = from->log_density;
  to->has_gradient = false;
}

/* Returns how much the blurred density gained. */
static double ascend_blurred(erg_climber *climber, erg_target *target, erg_point *point,
                             erg_stream *stream, const double *scales, erg_ascent_goal goal) {
  double before = erg_blur_around(&climber->blur, target, point, scales, stream);
  erg_point centre = {.x = point->x, .log_density = before};
  erg_ascend(climber->ascent, &climber->blur.target, &centre, scales, goal);
  if (centre.log_density > before) {
    erg_unblur(&climber->blur, point);
    point->has_gradient = false;
  }
  return centre.log_density - before;
}

/* In the typical set each scaled slope is about 1. Half steps cannot jump over it to the mode. */
void erg_climb_slopes(erg_climber *climber, erg_target *target, erg_point *point,
                      erg_stream *stream, double *scales) {
  erg_ascent_goal goal = {.most_steps = 40, .stride = 0.5, .steepness = 3.0 * target->dim + 10};
  guess_scales(target->dim, point->x, scales);
  for (int round = 0; round < MOST_ROUNDS; round++) {
    double before = point->log_density;
    sweep(climber, target, point, stream, scales, FAR_OFF, true);
    double gain = point->log_density - before;
    gain += ascend_blurred(climber, target, point, stream, scales, goal);
    if (gain < FAR_OFF)
      return;
  }
}

bool erg_climb_to_top(erg_climber *climber, erg_target *target, erg_point *point,
                      erg_stream *stream, double *scales) {
  const double negligible = 0.01;
  erg_ascent_goal goal = {.most_steps = 60, .stride = 1, .steepness = 1e-5};
  for (int round = 0; round < MOST_TOP_ROUNDS; round++) {
    double steepness = erg_ascend(climber->ascent, target, point, scales, goal);
    double before = point->log_density;
    sweep(climber, target, point, stream, scales, negligible, false);
    if (steepness < 1 && point->log_density - before < negligible)
      return true;
  }
  return false;
}

bool erg_scout_ahead(erg_climber *climber, erg_target *target, const erg_point *point,
                     const double *scales) {
  erg_copy_point(target->dim, point, &climber->scout);
  erg_ascend(climber->ascent, target, &climber->scout, scales, SCOUTING);
  double past_the_mode = FAR_OFF + 2.0 * target->dim; /* from the typical set, it is dim / 2 */
  return climber->scout.log_density > point->log_density + past_the_mode;
}

/* Slopes are also gentle far down a narrow ridge. A scout goes on to the top, and the point follows
 * while that gains much mass. */
static void climb_ridge(erg_climber *climber, erg_target *target, erg_point *point,
                        erg_stream *stream, double *scales) {
  size_t dim = target->dim;
  erg_point *scout = &climber->scout;
  for (int round = 0; round < MOST_ROUNDS; round++) {
    erg_copy_point(dim, point, scout);
    memcpy(climber->scout_scales, scales, dim * sizeof *scales);
    if (ascend_blurred(climber, target, scout, stream, scales, SCOUTING) < FAR_OFF)
      return;
    sweep(climber, target, scout, stream, climber->scout_scales, FAR_OFF, true);
    double mass_gain =
        erg_log_mass(scout, dim, climber->scout_scales) - erg_log_mass(point, dim, scales);
    if (mass_gain < FAR_OFF)
      return;
    erg_copy_point(dim, scout, point);
    memcpy(scales, climber->scout_scales, dim * sizeof *scales);
  }
}

void erg_climb(erg_climber *climber, erg_target *target, erg_point *point, erg_stream *stream,
               double *scales) {
  erg_climb_slopes(climber, target, point, stream, scales);
  climb_ridge(climber, target, point, stream, scales);
}

static double change_at(erg_target *target, erg_point *point, size_t i, double x) {
  double kept = point->x[i];
  point->x[i] = x;
  double change = target->eval(target, point->x, NULL) - point->log_density;
  point->x[i] = kept;
  return change;
}

/* A density without a maximum rises until the doubles run out: at the largest, or where a
 * constrained value can come no nearer its bound. That leaves a plateau which ends in a ledge,
 * whereas a true maximum on a bound is approached smoothly. */
static bool ran_away(erg_target *target, erg_point *point, size_t i) {
  double level = point->x[i], lower = 0;
  if (fabs(level) > 1e300)
    return true;
  if (fabs(level) < 30 || change_at(target, point, i, 2 * level) < 0)
    return false;
  for (int halvings = 0; halvings < 200; halvings++) {
    double middle = (level + lower) / 2;
    *(change_at(target, point, i, middle) == 0 ? &level : &lower) = middle;
  }
  double ledge = -change_at(target, point, i, lower);
  return isfinite(ledge) && ledge > erg_resolved_change(point->log_density, 1e-6);
}

static bool is_true_peak(erg_target *target, erg_point *point) {
  for (size_t i = 0; i < target->dim; i++)
    if (ran_away(target, point, i))
      return false;
  return true;
}

bool erg_maximize(erg_climber *climber, erg_target *target, erg_point *point, erg_stream *stream,
                  double *scales) {
  const double negligible = 1e-10;
  erg_ascent_goal goal = {.most_steps = 500, .stride = 1, .steepness = 1e-20};
  erg_climb(climber, target, point, stream, scales);
  for (int round = 0; round < MOST_ROUNDS; round++) {
    double before = point->log_density;
    erg_ascend(climber->ascent, target, point, scales, goal);
    sweep(climber, target, point, stream, scales, negligible, false);
    if (point->log_density - before <= erg_resolved_change(before, negligible))
      return is_true_peak(target, point);
  }
  return false;
}
