/* A search along one coordinate costs many evaluations, so searching them all takes time that is
 * quadratic in the dimension. Gradients settle most coordinates at once instead. Of the rest,
 * neighbours tend to share their units, so one searches and the others follow it. */
#include "adapt/sweep.h"

#include <math.h>
#include <string.h>

#include "adapt/line_search.h"
#include "adapt/slide.h"

enum { MOST_UNSHAKEN = 24, SHAKES = 4, MOST_UNLED = 128, FIRST_LEADERS = 8 };

struct erg_sweeper {
  double *gradient, *curvatures;
  double *trial, *trial_gradient; /* one after the other */
  size_t *pending, pending_count;

  /* The call in progress. */
  erg_target *target;
  erg_point *point;
  erg_stream *stream;
  double *scales;
  erg_sweep_goal goal;
};

erg_sweeper *erg_sweeper_new(erg_arena *arena, size_t dim) {
  erg_sweeper *self = ERG_NEW(arena, erg_sweeper, 1);
  double *block = ERG_NEW(arena, double, 4 * dim);
  *self = (erg_sweeper){.gradient = block,
                        .trial = block + dim,
                        .trial_gradient = block + 2 * dim,
                        .curvatures = block + 3 * dim,
                        .pending = ERG_NEW(arena, size_t, dim)};
  return self;
}

/* Estimates the length of each row of the scaled Hessian, from how the gradient answers small
 * random moves of all coordinates. Returns false if a move left the support. */
static bool shake(erg_sweeper *self) {
  const double size = 1e-4, *x = self->point->x, *scales = self->scales;
  erg_target *target = self->target;
  size_t dim = target->dim;
  target->eval(target, x, self->gradient);
  memset(self->curvatures, 0, dim * sizeof(double));
  for (int round = 0; round < SHAKES; round++) {
    for (size_t i = 0; i < dim; i++)
      self->trial[i] = x[i] + (erg_stream_bits(self->stream) & 1 ? size : -size) * scales[i];
    if (!isfinite(target->eval(target, self->trial, self->trial_gradient)))
      return false;
    for (size_t i = 0; i < dim; i++) {
      double answer = (self->trial_gradient[i] - self->gradient[i]) * scales[i] / size;
      self->curvatures[i] += answer * answer / SHAKES;
    }
  }
  for (size_t i = 0; i < dim; i++)
    self->curvatures[i] = sqrt(self->curvatures[i]);
  return true;
}

/* A shake settles a coordinate whose scale was roughly right, unless it is very far off. */
static void settle_by_shaking(erg_sweeper *self) {
  if (!shake(self))
    return;
  size_t left = 0;
  for (size_t k = 0; k < self->pending_count; k++) {
    size_t i = self->pending[k];
    double curvature = self->curvatures[i], slope = fabs(self->gradient[i] * self->scales[i]);
    if (curvature > 1e-2 && curvature < 1e7 && slope < 1e4 * sqrt(curvature))
      self->scales[i] /= sqrt(curvature);
    else
      self->pending[left++] = i;
  }
  self->pending_count = left;
}

/* Returns whether the coordinate moved. */
static bool search_along(erg_sweeper *self, size_t i) {
  erg_target *target = self->target;
  erg_point *point = self->point;
  double *scale = &self->scales[i];
  double gain = erg_measure_coordinate(target, point, i, scale);
  if (gain <= erg_resolved_change(point->log_density, self->goal.worth))
    return false;
  erg_maximize_coordinate(target, point, i, *scale, self->goal.worth / ERG_FAR_OFF);
  erg_measure_coordinate(target, point, i, scale);
  if (self->goal.scatter)
    erg_nudge_coordinate(target, point, i, *scale * erg_stream_normal(self->stream), ERG_FAR_OFF);
  return true;
}

/* Moves the followers to about where the leader is, if that gains. */
static void follow(erg_sweeper *self, size_t leader, const size_t *followers, size_t count) {
  erg_point *point = self->point;
  size_t bytes = self->target->dim * sizeof(double);
  memcpy(self->trial, point->x, bytes);
  for (size_t k = 0; k < count; k++)
    self->trial[followers[k]] =
        point->x[leader] + self->scales[leader] * erg_stream_normal(self->stream);
  double log_density = self->target->eval(self->target, self->trial, nullptr);
  if (!(isfinite(log_density) && log_density > point->log_density))
    return;
  memcpy(point->x, self->trial, bytes);
  point->log_density = log_density;
}

/* Searches along the first of each group of pending coordinates. The others take its scale as their
 * guess, and stay pending. */
static void search_in_groups(erg_sweeper *self, size_t group) {
  size_t left = 0;
  for (size_t first = 0; first < self->pending_count; first += group) {
    size_t leader = self->pending[first], *followers = self->pending + first + 1;
    size_t count = (first + group < self->pending_count ? group : self->pending_count - first) - 1;
    if (search_along(self, leader) && count > 0)
      follow(self, leader, followers, count);
    for (size_t k = 0; k < count; k++) {
      self->scales[followers[k]] = self->scales[leader];
      self->pending[left++] = followers[k];
    }
  }
  self->pending_count = left;
}

void erg_sweep(erg_sweeper *self, erg_target *target, erg_point *point, erg_stream *stream,
               double *scales, erg_sweep_goal goal) {
  self->target = target;
  self->point = point;
  self->stream = stream;
  self->scales = scales;
  self->goal = goal;
  for (self->pending_count = 0; self->pending_count < target->dim; self->pending_count++)
    self->pending[self->pending_count] = self->pending_count;

  bool shakes = target->has_gradient && target->dim > MOST_UNSHAKEN;
  if (shakes && target->dim > MOST_UNLED && isfinite(goal.worth))
    erg_slide(target, point, self->trial);
  for (size_t leaders = FIRST_LEADERS; self->pending_count > 0; leaders *= 2) {
    if (shakes)
      settle_by_shaking(self);
    bool led = shakes && self->pending_count > MOST_UNLED;
    search_in_groups(self, led ? 1 + self->pending_count / leaders : 1);
  }
}
