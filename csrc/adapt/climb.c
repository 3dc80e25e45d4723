/* A climb alternates two moves. A sweep finds each coordinate's scale. Quasi-Newton steps in those
 * scales then follow ridges, on which single coordinates make no headway. They are taken on the
 * blurred density, so as not to slide down a funnel. */
#include "adapt/climb.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "adapt/line_search.h"

enum { MOST_ROUNDS = 60, MOST_TOP_ROUNDS = 4 };

static const erg_sweep_goal TO_TYPICAL_SET = {.worth = ERG_FAR_OFF, .scatter = true};
static const erg_ascent_goal SCOUTING = {.most_steps = 50, .stride = 1, .steepness = 1e-12};

erg_climber *erg_climber_new(erg_arena *arena, size_t dim) {
  erg_climber *climber = ERG_NEW(arena, erg_climber, 1);
  *climber = (erg_climber){.sweeper = erg_sweeper_new(arena, dim),
                           .ascent = erg_ascent_new(arena, dim),
                           .blur = erg_blur_new(arena, dim),
                           .scout = {.x = ERG_NEW(arena, double, dim)},
                           .scout_scales = ERG_NEW(arena, double, dim)};
  return climber;
}

/* Only an extreme value says anything about its units. */
static void guess_scales(size_t dim, const double *x, double *scales) {
  for (size_t i = 0; i < dim; i++) {
    double size = fabs(x[i]);
    scales[i] = size > 0 && size < 1e-4 ? size : fmax(1, 1e-3 * size);
  }
}

void erg_measure_scales(erg_climber *climber, erg_target *target, erg_point *point,
                        erg_stream *stream, double *scales) {
  guess_scales(target->dim, point->x, scales);
  erg_sweep(climber->sweeper, target, point, stream, scales, (erg_sweep_goal){.worth = INFINITY});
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
    erg_sweep(climber->sweeper, target, point, stream, scales, TO_TYPICAL_SET);
    double gain = point->log_density - before;
    gain += ascend_blurred(climber, target, point, stream, scales, goal);
    if (gain < ERG_FAR_OFF)
      return;
  }
}

bool erg_climb_to_top(erg_climber *climber, erg_target *target, erg_point *point,
                      erg_stream *stream, double *scales) {
  constexpr double negligible = 0.01;
  erg_ascent_goal goal = {.most_steps = 60, .stride = 1, .steepness = 1e-5};
  for (int round = 0; round < MOST_TOP_ROUNDS; round++) {
    double steepness = erg_ascend(climber->ascent, target, point, scales, goal);
    double before = point->log_density;
    erg_sweep(climber->sweeper, target, point, stream, scales,
              (erg_sweep_goal){.worth = negligible});
    if (steepness < 1 && point->log_density - before < negligible)
      return true;
  }
  return false;
}

bool erg_scout_ahead(erg_climber *climber, erg_target *target, const erg_point *point,
                     const double *scales) {
  erg_copy_point(target->dim, point, &climber->scout);
  erg_ascend(climber->ascent, target, &climber->scout, scales, SCOUTING);
  double past_the_mode = ERG_FAR_OFF + 2.0 * target->dim; /* from the typical set, it is dim / 2 */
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
    if (ascend_blurred(climber, target, scout, stream, scales, SCOUTING) < ERG_FAR_OFF)
      return;
    erg_sweep(climber->sweeper, target, scout, stream, climber->scout_scales, TO_TYPICAL_SET);
    double mass_gain =
        erg_log_mass(scout, dim, climber->scout_scales) - erg_log_mass(point, dim, scales);
    if (mass_gain < ERG_FAR_OFF)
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
  double change = target->eval(target, point->x, nullptr) - point->log_density;
  point->x[i] = kept;
  return change;
}

/* A density without a maximum may rise until a constrained value can come no nearer its bound.
 * That leaves a plateau which ends in a ledge, whereas a true maximum on a bound is approached
 * smoothly. */
static bool ran_away(erg_target *target, erg_point *point, size_t i) {
  double level = point->x[i], lower = 0;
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
  constexpr double negligible = 1e-10;
  erg_ascent_goal goal = {.most_steps = 500, .stride = 1, .steepness = 1e-20};
  erg_climb(climber, target, point, stream, scales);
  for (int round = 0; round < MOST_ROUNDS; round++) {
    double before = point->log_density;
    erg_ascend(climber->ascent, target, point, scales, goal);
    erg_sweep(climber->sweeper, target, point, stream, scales,
              (erg_sweep_goal){.worth = negligible});
    if (point->log_density - before <= erg_resolved_change(before, negligible))
      return is_true_peak(target, point);
  }
  return false;
}
