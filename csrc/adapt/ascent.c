#include "adapt/ascent.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linalg.h"

enum { MEMORY = 12, MOST_BACKTRACKS = 30 };

struct erg_ascent {
  size_t dim;
  size_t pairs;            /* how many have been made; the last MEMORY are kept */
  double *moves, *changes; /* of the position and of minus the slope, both scaled */
  double curvatures[MEMORY];
  double *slope, *direction, *trial, *trial_slope;
};

erg_ascent *erg_ascent_new(erg_arena *arena, size_t dim) {
  erg_ascent *ascent = ERG_NEW(arena, erg_ascent, 1);
  double *block = ERG_NEW(arena, double, (2 * MEMORY + 4) * dim);
  *ascent = (erg_ascent){.dim = dim,
                         .slope = block,
                         .direction = block + dim,
                         .trial = block + 2 * dim,
                         .trial_slope = block + 3 * dim,
                         .moves = block + 4 * dim,
                         .changes = block + (4 + MEMORY) * dim};
  return ascent;
}

/* One-sided beside a wall, and zero where the wall bars the way up. */
static double difference(erg_target *target, double *x, size_t i, double value, double scale) {
  double kept = x[i];
  double step = fmax(scale * cbrt(DBL_EPSILON * (1 + fabs(value))), 4 * DBL_EPSILON * fabs(kept));
  double above = kept + step, below = kept - step;
  x[i] = above;
  double right = (target->eval(target, x, nullptr) - value) / (above - kept);
  x[i] = below;
  double left = (value - target->eval(target, x, nullptr)) / (kept - below);
  x[i] = kept;
  if (isfinite(left) && isfinite(right))
    return (left + right) / 2;
  return isfinite(left) ? fmin(left, 0) : isfinite(right) ? fmax(right, 0) : 0;
}

/* Returns the log density at the trial point. Finds its slope too if that is at least `needed`. */
static double evaluate_trial(erg_ascent *ascent, erg_target *target, const double *scales,
                             double needed) {
  double *slope = ascent->trial_slope;
  double value = target->eval(target, ascent->trial, target->has_gradient ? slope : nullptr);
  if (!isfinite(value) || value < needed)
    return -INFINITY;
  for (size_t i = 0; i < ascent->dim; i++) {
    if (!target->has_gradient)
      slope[i] = difference(target, ascent->trial, i, value, scales[i]);
    slope[i] *= scales[i];
  }
  return value;
}

/* The two-loop recursion. */
static void find_direction(erg_ascent *ascent) {
  size_t dim = ascent->dim, oldest = ascent->pairs > MEMORY ? ascent->pairs - MEMORY : 0;
  double *direction = ascent->direction, weights[MEMORY];
  memcpy(direction, ascent->slope, dim * sizeof *direction);
  if (ascent->pairs == 0)
    return;
  for (size_t pair = ascent->pairs; pair-- > oldest;) {
    size_t k = pair % MEMORY;
    weights[k] = erg_dot(dim, ascent->moves + k * dim, direction) / ascent->curvatures[k];
    erg_axpy(dim, -weights[k], ascent->changes + k * dim, direction);
  }
  size_t newest = (ascent->pairs - 1) % MEMORY;
  const double *change = ascent->changes + newest * dim;
  double length = ascent->curvatures[newest] / erg_dot(dim, change, change);
  for (size_t i = 0; i < dim; i++)
    direction[i] *= length;
  for (size_t pair = oldest; pair < ascent->pairs; pair++) {
    size_t k = pair % MEMORY;
    double back = erg_dot(dim, ascent->changes + k * dim, direction) / ascent->curvatures[k];
    erg_axpy(dim, weights[k] - back, ascent->moves + k * dim, direction);
  }
}

/* A step along which the density did not curve downwards teaches nothing. */
static void remember(erg_ascent *ascent, double stride) {
  size_t dim = ascent->dim, k = ascent->pairs % MEMORY;
  double curvature = stride * (erg_dot(dim, ascent->direction, ascent->slope) -
                               erg_dot(dim, ascent->direction, ascent->trial_slope));
  if (!(curvature > 0 && isfinite(curvature)))
    return;
  for (size_t i = 0; i < dim; i++) {
    ascent->moves[k * dim + i] = stride * ascent->direction[i];
    ascent->changes[k * dim + i] = ascent->slope[i] - ascent->trial_slope[i];
  }
  ascent->curvatures[k] = curvature;
  ascent->pairs++;
}

/* Shortens the step until it gains a fair share of what the slope promises. */
static bool take_step(erg_ascent *ascent, erg_target *target, erg_point *point,
                      const double *scales, double stride) {
  size_t dim = ascent->dim;
  double promise = erg_dot(dim, ascent->direction, ascent->slope);
  /* A model's own code may fail at absurd values, so no coordinate leaps far past its size. */
  for (size_t i = 0; i < dim; i++) {
    double reach = 10 + (30 + 3 * fabs(point->x[i])) / scales[i];
    stride = fmin(stride, reach / fabs(ascent->direction[i]));
  }
  double rounding = DBL_EPSILON * fabs(point->log_density);
  for (int tries = 0; tries < MOST_BACKTRACKS && isfinite(promise) && stride * promise > rounding;
       tries++) {
    for (size_t i = 0; i < dim; i++)
      ascent->trial[i] = point->x[i] + stride * scales[i] * ascent->direction[i];
    double needed = point->log_density + 1e-4 * stride * promise;
    double value = evaluate_trial(ascent, target, scales, needed);
    if (value > point->log_density) {
      remember(ascent, stride);
      memcpy(point->x, ascent->trial, dim * sizeof(double));
      memcpy(ascent->slope, ascent->trial_slope, dim * sizeof(double));
      point->log_density = value;
      point->has_gradient = false;
      return true;
    }
    stride *= 0.3;
  }
  return false;
}

double erg_ascend(erg_ascent *ascent, erg_target *target, erg_point *point, const double *scales,
                  erg_ascent_goal goal) {
  size_t dim = ascent->dim;
  memcpy(ascent->trial, point->x, dim * sizeof(double));
  if (!isfinite(evaluate_trial(ascent, target, scales, -INFINITY)))
    return INFINITY;
  memcpy(ascent->slope, ascent->trial_slope, dim * sizeof(double));
  ascent->pairs = 0;
  for (int steps = 0; steps < goal.most_steps; steps++) {
    if (erg_dot(dim, ascent->slope, ascent->slope) <= goal.steepness)
      break;
    find_direction(ascent);
    if (!take_step(ascent, target, point, scales, goal.stride))
      break;
  }
  return erg_dot(dim, ascent->slope, ascent->slope);
}
