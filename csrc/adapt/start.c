#include "adapt/start.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "adapt/line_search.h"

enum { PLAIN_STARTS = 50, MOST_STARTS = 5000, FEW_DIMENSIONS = 10, CLIMBS = 3, MOST_SCANNED = 6 };

/* The best end of a climb so far, and the start of the next. */
typedef struct {
  erg_target *target;
  erg_stream *stream;
  erg_climber *climber;
  erg_point *best, rival;
  double *best_scales, *rival_scales;
  double best_mass; /* NaN before the first climb */
} contest;

static double between(erg_stream *stream, double low, double high) {
  return low + (high - low) * erg_stream_uniform(stream);
}

/* Coordinates often share their units and sign, so some guesses give them all the same. */
static void guess_widely(size_t dim, double *x, double decades, erg_stream *stream) {
  bool same_magnitude = erg_stream_below(stream, 4) == 0, same_sign = erg_stream_below(stream, 2);
  double plain_share = erg_stream_below(stream, 4) ? 0 : erg_stream_uniform(stream);
  double magnitude = 1, sign = 1;
  for (size_t i = 0; i < dim; i++) {
    if (i == 0 || !same_magnitude)
      magnitude = pow(10, between(stream, -decades, decades));
    if (i == 0 || !same_sign)
      sign = erg_stream_below(stream, 4) ? 1 : -1;
    bool plain = erg_stream_uniform(stream) < plain_share;
    x[i] = plain ? between(stream, -2, 2) : sign * magnitude * between(stream, 0.8, 1.2);
  }
}

bool erg_find_start(erg_target *target, erg_point *point, erg_stream *stream) {
  point->has_gradient = false;
  /* Only in few dimensions can luck find a support that is narrow in each. */
  int most = target->dim < FEW_DIMENSIONS ? 8 * MOST_STARTS : MOST_STARTS;
  for (int tries = 0; tries < most; tries++) {
    if (tries < PLAIN_STARTS) {
      for (size_t i = 0; i < target->dim; i++)
        point->x[i] = between(stream, -2, 2);
    } else {
      double widest = fmin(300, tries / 10.0);
      double decades = tries % 2 ? between(stream, 1, 4) : pow(widest, erg_stream_uniform(stream));
      guess_widely(target->dim, point->x, decades, stream);
    }
    point->log_density = target->eval(target, point->x, NULL);
    if (isfinite(point->log_density))
      return true;
  }
  return false;
}

static double decisive_gain(const contest *self) {
  return 15 + 0.5 * self->target->dim;
}

static void climb_rival(contest *self) {
  size_t dim = self->target->dim;
  erg_climb_slopes(self->climber, self->target, &self->rival, self->stream, self->rival_scales);
  double mass = erg_log_mass(&self->rival, dim, self->rival_scales);
  if (mass <= self->best_mass + decisive_gain(self))
    return;
  self->best_mass = mass;
  erg_copy_point(dim, &self->rival, self->best);
  memcpy(self->best_scales, self->rival_scales, dim * sizeof(double));
}

static bool place_rival(contest *self, double centre) {
  erg_point *start = &self->rival;
  for (size_t i = 0; i < self->target->dim; i++)
    start->x[i] = centre + between(self->stream, -2, 2);
  start->log_density = self->target->eval(self->target, start->x, NULL);
  return isfinite(start->log_density);
}

/* A fitted curve that has underflowed leaves a plateau, from which no slope leads to the data. With
 * all its parameters large, or all small, a scan of one of them usually brings it back. */
static void climb_from_corner(contest *self, double centre) {
  if (!place_rival(self, centre))
    return;
  size_t dim = self->target->dim, first = erg_stream_below(self->stream, dim);
  for (size_t i = 0; i < dim; i++)
    erg_scan_coordinate(self->target, &self->rival, (first + i) % dim, self->stream);
  climb_rival(self);
}

/* From a scale that is too small for its units, a hierarchical model pools everything and is slow
 * to recover. So if a funnel or a ridge lies ahead, this makes every positive parameter large and
 * spreads the others to match, for a climb that comes from the wide end. */
static void climb_from_wide_end(contest *self) {
  erg_target *target = self->target;
  erg_point *start = &self->rival;
  if (!erg_scout_ahead(self->climber, target, self->best, self->best_scales))
    return;
  double largest = 1000, *scales = self->rival_scales;
  for (size_t i = 0; i < target->dim; i++)
    largest = fmax(largest, fabs(self->climber->scout.x[i]));
  if (!place_rival(self, log(100 * largest)))
    return;
  erg_measure_scales(target, start, scales);
  for (size_t i = 0; i < target->dim; i++)
    if (scales[i] > 30) /* too wide for a logarithm */
      erg_nudge_coordinate(target, start, i, scales[i] * erg_stream_normal(self->stream), DBL_MAX);
  climb_rival(self);
}

bool erg_choose_start(erg_arena *arena, erg_target *target, erg_point *point, erg_stream *stream,
                      bool try_extremes) {
  size_t dim = target->dim;
  contest self = {.target = target,
                  .stream = stream,
                  .climber = erg_climber_new(arena, dim),
                  .best = point,
                  .rival = {.x = ERG_NEW(arena, double, dim)},
                  .best_scales = ERG_NEW(arena, double, dim),
                  .rival_scales = ERG_NEW(arena, double, dim),
                  .best_mass = NAN};
  int climbs = 0;
  for (; climbs < CLIMBS && erg_find_start(target, &self.rival, stream); climbs++)
    climb_rival(&self);
  if (climbs == 0)
    return false;
  if (try_extremes && dim <= MOST_SCANNED) {
    climb_from_corner(&self, 10);
    climb_from_corner(&self, -10);
  }
  climb_from_wide_end(&self);
  return true;
}
