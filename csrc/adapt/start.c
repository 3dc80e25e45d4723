#include "adapt/start.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "adapt/hessian.h"
#include "adapt/line_search.h"

enum { PLAIN_STARTS = 50, MOST_STARTS = 5000, FEW_DIMENSIONS = 10 };
enum { CLIMBS = 3, MOST_SCANNED = 8, MOST_WEIGHED = 20 };
enum {
  KINDS_OF_CLIMB = 4,
  FEWEST_CLIMBS = 18,
  CLIMBS_PER_SURPRISE = 20,
  MOST_CLIMBS = 160,
  MOST_EVALUATIONS = 25000
};

/* A peak with less than exp(-DECISIVE_GAIN) of another's mass gets no chain. */
static const double DECISIVE_GAIN = 5, SAME_HEIGHT = 0.05;

/* Where a climb ended: the log of the mass there, and the log density of its peak or NaN. */
typedef struct {
  double mass, height;
} summit;

/* The best end of a climb so far, and the start of the next. */
typedef struct {
  erg_target target; /* `inner`, with its evaluations counted */
  erg_target *inner;
  size_t evaluations;
  erg_stream *stream;
  erg_climber *climber;
  erg_hessian *hessian; /* NULL if there are too many dimensions to weigh peaks */
  erg_point *best, rival;
  double *best_scales, *rival_scales;
  bool draws_lots;
  summit summit; /* of `best`; NaN before the first climb */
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

static double logistic_draw(erg_stream *stream) {
  return log(1 / erg_stream_uniform(stream) - 1);
}

static double count_evaluation(erg_target *target, const double *x, double *gradient) {
  contest *self = (contest *)target;
  self->evaluations++;
  return self->inner->eval(self->inner, x, gradient);
}

/* Weighs the peak above the rival by Laplace's method. A rival far below it moves up. Where there
 * is no peak, as in a funnel, the rival is weighed where it is. */
static summit weigh_rival(contest *self) {
  erg_target *target = &self->target;
  size_t dim = target->dim;
  summit rough = {.mass = erg_log_mass(&self->rival, dim, self->rival_scales), .height = NAN};
  if (!self->hessian)
    return rough;
  erg_point *top = &self->climber->scout;
  double *scales = self->climber->scout_scales;
  erg_copy_point(dim, &self->rival, top);
  memcpy(scales, self->rival_scales, dim * sizeof *scales);
  if (!erg_climb_to_top(self->climber, target, top, self->stream, scales))
    return rough;
  if (fabs(top->log_density - self->summit.height) < SAME_HEIGHT)
    return self->summit;
  double volume = target->has_gradient ? erg_log_volume(self->hessian, target, top->x, scales) : 0;
  summit peak = {erg_log_mass(top, dim, scales) + fmax(volume, 0), top->log_density};
  if (!(peak.mass > rough.mass - 2))
    return rough;
  if (top->log_density > self->rival.log_density + 4.0 + dim) {
    for (size_t i = 0; i < dim; i++)
      erg_nudge_coordinate(target, top, i, scales[i] * erg_stream_normal(self->stream), 2);
    erg_copy_point(dim, top, &self->rival);
    memcpy(self->rival_scales, scales, dim * sizeof *scales);
  }
  return peak;
}

/* Returns whether the climb was a surprise: it ended at no mass, or far from the best so far. */
static bool climb_rival(contest *self) {
  size_t dim = self->target.dim;
  erg_climb_slopes(self->climber, &self->target, &self->rival, self->stream, self->rival_scales);
  summit found = weigh_rival(self);
  double gain = found.mass - self->summit.mass;
  double decisive = isnan(found.height) ? 15 + 0.5 * dim : DECISIVE_GAIN;
  bool takes_over = !(gain <= decisive);
  /* Between two peaks that both matter, a survey takes the heavier and a chain draws lots. */
  if (!takes_over && fabs(found.height - self->summit.height) >= SAME_HEIGHT)
    takes_over = gain > (self->draws_lots ? logistic_draw(self->stream) : 0);
  if (!takes_over)
    return gain < -decisive;
  self->summit = found;
  erg_copy_point(dim, &self->rival, self->best);
  memcpy(self->best_scales, self->rival_scales, dim * sizeof(double));
  return !isnan(gain) || found.mass == -INFINITY;
}

static bool place_rival(contest *self, double centre) {
  erg_point *start = &self->rival;
  for (size_t i = 0; i < self->target.dim; i++)
    start->x[i] = centre + between(self->stream, -2, 2);
  start->log_density = self->target.eval(&self->target, start->x, NULL);
  return isfinite(start->log_density);
}

/* A fitted curve that has underflowed leaves a plateau, from which no slope leads to the data. With
 * all its parameters large, or all small, a scan of one of them usually brings it back. */
static void climb_from_corner(contest *self, double centre) {
  if (!place_rival(self, centre))
    return;
  size_t dim = self->target.dim, first = erg_stream_below(self->stream, dim);
  for (size_t i = 0; i < dim; i++)
    erg_scan_coordinate(&self->target, &self->rival, (first + i) % dim, self->stream);
  climb_rival(self);
}

/* The same, with only the scan that gains most. Another, taken first, might lead to the plateau. */
static void climb_from_edge(contest *self, double centre) {
  if (!place_rival(self, centre))
    return;
  erg_point *start = &self->rival;
  double corner = start->log_density, highest = corner, place = start->x[0];
  size_t chosen = 0;
  for (size_t i = 0; i < self->target.dim; i++) {
    double kept = start->x[i];
    erg_scan_coordinate(&self->target, start, i, self->stream);
    if (start->log_density > highest) {
      highest = start->log_density;
      place = start->x[i];
      chosen = i;
    }
    start->x[i] = kept;
    start->log_density = corner;
  }
  start->x[chosen] = place;
  start->log_density = highest;
  climb_rival(self);
}

/* From a scale that is too small for its units, a hierarchical model pools everything and is slow
 * to recover. So if a funnel or a ridge lies ahead, this makes every positive parameter large and
 * spreads the others to match, for a climb that comes from the wide end. */
static void climb_from_wide_end(contest *self) {
  erg_target *target = &self->target;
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

/* Draws some coordinates of the best point again, and scans the others to suit them. */
static void climb_from_neighbour(contest *self) {
  erg_target *target = &self->target;
  erg_point *start = &self->rival;
  erg_copy_point(target->dim, self->best, start);
  for (size_t i = 0; i < target->dim; i++)
    if (erg_stream_below(self->stream, 2))
      start->x[i] += (1 + 0.3 * fabs(start->x[i])) * erg_stream_normal(self->stream);
  start->log_density = target->eval(target, start->x, NULL);
  if (isfinite(start->log_density))
    climb_rival(self);
}

static void climb_from_anywhere(contest *self, int turn) {
  bool scans = self->target.dim <= MOST_SCANNED;
  double centre = (turn / KINDS_OF_CLIMB % 2 ? -1 : 1) * between(self->stream, 4, 12);
  int kind = turn % KINDS_OF_CLIMB;
  if (kind == 0 && scans)
    climb_from_edge(self, centre);
  else if (kind == 1 && scans)
    climb_from_corner(self, -centre);
  else if (kind == 2)
    climb_from_neighbour(self);
  else if (place_rival(self, 0))
    climb_rival(self);
}

static contest new_contest(erg_arena *arena, erg_target *target, erg_point *best,
                           erg_stream *stream) {
  size_t dim = target->dim;
  return (contest){
      .target = {.eval = count_evaluation, .dim = dim, .has_gradient = target->has_gradient},
      .inner = target,
      .stream = stream,
      .climber = erg_climber_new(arena, dim),
      .hessian = dim <= MOST_WEIGHED ? erg_hessian_new(arena, dim) : NULL,
      .best = best,
      .rival = {.x = ERG_NEW(arena, double, dim)},
      .best_scales = ERG_NEW(arena, double, dim),
      .rival_scales = ERG_NEW(arena, double, dim),
      .summit = {NAN, NAN}};
}

/* Returns how many of the climbs were surprises, or -1 if there was nowhere to start. */
static int climb_plainly(contest *self, int most) {
  int climbs = 0, surprises = 0;
  for (; climbs < most && erg_find_start(self->inner, &self->rival, self->stream); climbs++)
    surprises += climb_rival(self);
  return climbs > 0 ? surprises : -1;
}

bool erg_survey(erg_arena *arena, erg_target *target, erg_point *point, erg_stream *stream) {
  if (target->dim > MOST_WEIGHED)
    return false;
  contest self = new_contest(arena, target, point, stream);
  int surprises = climb_plainly(&self, CLIMBS);
  /* The more that climbs disagree, the likelier it is that few of them reach the best peak. */
  for (int turn = 0; turn < FEWEST_CLIMBS + CLIMBS_PER_SURPRISE * surprises && turn < MOST_CLIMBS &&
                     self.evaluations < MOST_EVALUATIONS;
       turn++) {
    double before = self.summit.mass;
    climb_from_anywhere(&self, turn);
    surprises += self.summit.mass > before;
  }
  return surprises >= 0;
}

bool erg_choose_start(erg_arena *arena, erg_target *target, erg_point *point, erg_stream *stream,
                      const double *landmark) {
  contest self = new_contest(arena, target, point, stream);
  self.draws_lots = true;
  climb_plainly(&self, landmark ? 1 : CLIMBS);
  if (landmark) {
    memcpy(self.rival.x, landmark, target->dim * sizeof *landmark);
    self.rival.log_density = target->eval(target, landmark, NULL);
    if (isfinite(self.rival.log_density))
      climb_rival(&self);
  }
  if (isnan(self.summit.mass))
    return false;
  if (isnan(self.summit.height))
    climb_from_wide_end(&self);
  return true;
}
