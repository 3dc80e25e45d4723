#include "adapt/contest.h"

#include <math.h>
#include <string.h>

#include "adapt/guess.h"
#include "adapt/line_search.h"

/* Differences of log density that climbs cannot resolve. */
constexpr double SAME_HEIGHT = 0.05;

static double count_evaluation(erg_target *target, const double *x, double *gradient) {
  erg_contest *self = (erg_contest *)target;
  self->evaluations++;
  return self->inner->eval(self->inner, x, gradient);
}

erg_contest erg_contest_new(erg_arena *arena, erg_target *target, erg_stream *stream) {
  size_t dim = target->dim;
  erg_contest self = {
      .target = {.eval = count_evaluation, .dim = dim, .has_gradient = target->has_gradient},
      .inner = target,
      .stream = stream,
      .climber = erg_climber_new(arena, dim),
      .hessian = dim <= ERG_MOST_WEIGHED ? erg_hessian_new(arena, dim) : nullptr,
      .best = {.x = ERG_NEW(arena, double, dim)},
      .rival = {.x = ERG_NEW(arena, double, dim)},
      .best_scales = ERG_NEW(arena, double, dim),
      .rival_scales = ERG_NEW(arena, double, dim),
      .between = ERG_NEW(arena, double, dim),
      .summit = {NAN, NAN}};
  double *room = self.hessian ? ERG_NEW(arena, double, 2 * dim * ERG_MOST_PEAKS) : nullptr;
  for (size_t i = 0; room && i < ERG_MOST_PEAKS; i++)
    self.peaks[i] = (erg_peak){.top = room + 2 * i * dim, .start = room + (2 * i + 1) * dim};
  return self;
}

bool erg_enter_rival(erg_contest *self) {
  self->rival.log_density = self->target.eval(&self->target, self->rival.x, nullptr);
  self->rival.has_gradient = false;
  return isfinite(self->rival.log_density);
}

bool erg_enter_rival_near(erg_contest *self, double centre) {
  for (size_t i = 0; i < self->target.dim; i++)
    self->rival.x[i] = centre + erg_guess_between(self->stream, -2, 2);
  return erg_enter_rival(self);
}

/* The most that a point of the typical set lies below its peak. */
static double typical_drop(size_t dim) {
  return 4.0 + dim;
}

/* Whether the straight way from the point to the top never goes down. Uneven marks cannot all fall
 * on the crests of a periodic density. */
static bool rises_to(erg_contest *self, const erg_point *point, const erg_peak *peak) {
  static const double marks[] = {0.11, 0.38, 0.73};
  double *x = self->between, height = point->log_density;
  for (size_t mark = 0; mark < sizeof marks / sizeof *marks; mark++) {
    for (size_t i = 0; i < self->target.dim; i++)
      x[i] = point->x[i] + marks[mark] * (peak->top[i] - point->x[i]);
    double next = self->target.eval(&self->target, x, nullptr);
    if (!(next > height - SAME_HEIGHT && next < peak->summit.height + SAME_HEIGHT))
      return false;
    height = next;
  }
  return true;
}

/* The known peak that the point is on, at most `drop` below the top; or nullptr. */
static const erg_peak *peak_above(erg_contest *self, const erg_point *point, double drop) {
  for (const erg_peak *peak = self->peaks; peak < self->peaks + self->peak_count; peak++)
    if (peak->summit.height - point->log_density < drop && rises_to(self, point, peak))
      return peak;
  return nullptr;
}

/* Files a new peak, with the rival as its start. In a full list it displaces a lighter one. */
static void file_peak(erg_contest *self, erg_summit summit, const double *top) {
  if (self->peak_count < ERG_MOST_PEAKS)
    self->peak_count++;
  else if (summit.mass <= self->peaks[ERG_MOST_PEAKS - 1].summit.mass)
    return;
  size_t place = self->peak_count - 1;
  erg_peak peak = self->peaks[place];
  peak.summit = summit;
  memcpy(peak.top, top, self->target.dim * sizeof *top);
  memcpy(peak.start, self->rival.x, self->target.dim * sizeof *top);
  for (; place > 0 && self->peaks[place - 1].summit.mass < summit.mass; place--)
    self->peaks[place] = self->peaks[place - 1];
  self->peaks[place] = peak;
}

/* Puts a rival that is far below its top about a standard deviation from it. */
static void lift_rival(erg_contest *self, const erg_point *top, const double *scales) {
  size_t dim = self->target.dim;
  if (top->log_density <= self->rival.log_density + typical_drop(dim))
    return;
  erg_copy_point(dim, top, &self->rival);
  memcpy(self->rival_scales, scales, dim * sizeof *scales);
  for (size_t i = 0; i < dim; i++)
    erg_nudge_coordinate(&self->target, &self->rival, i,
                         scales[i] * erg_stream_normal(self->stream), 2);
}

static erg_summit weigh_in_place(const erg_contest *self) {
  return (erg_summit){erg_log_mass(&self->rival, self->target.dim, self->rival_scales), NAN};
}

static erg_summit climb_to_mass(erg_contest *self) {
  erg_climb(self->climber, &self->target, &self->rival, self->stream, self->rival_scales);
  return weigh_in_place(self);
}

/* Weighs the peak above the rival by Laplace's method. Where there is none, as in a funnel, the
 * rival is weighed in place. */
static erg_summit climb_to_peak(erg_contest *self) {
  erg_target *target = &self->target;
  size_t dim = target->dim;
  erg_climb_slopes(self->climber, target, &self->rival, self->stream, self->rival_scales);
  erg_summit rough = weigh_in_place(self);
  const erg_peak *known = peak_above(self, &self->rival, 2 * typical_drop(dim));
  if (known)
    return known->summit;

  erg_point *top = &self->climber->scout;
  double *scales = self->climber->scout_scales;
  erg_copy_point(dim, &self->rival, top);
  memcpy(scales, self->rival_scales, dim * sizeof *scales);
  if (!erg_climb_to_top(self->climber, target, top, self->stream, scales))
    return rough;
  known = peak_above(self, top, SAME_HEIGHT);
  if (known)
    return known->summit;

  double volume = target->has_gradient ? erg_log_volume(self->hessian, target, top->x, scales) : 0;
  erg_summit summit = {erg_log_mass(top, dim, scales) + fmax(volume, 0), top->log_density};
  if (!(summit.mass > rough.mass - 2))
    return rough;
  lift_rival(self, top, scales);
  file_peak(self, summit, top->x);
  return summit;
}

bool erg_climb_rival(erg_contest *self) {
  size_t dim = self->target.dim;
  erg_summit found = self->hessian ? climb_to_peak(self) : climb_to_mass(self);
  double gain = found.mass - self->summit.mass;
  double decisive = isnan(found.height) ? 15 + 0.5 * dim : ERG_DECISIVE_GAIN;
  if (gain <= decisive)
    return gain < -decisive;
  self->summit = found;
  erg_copy_point(dim, &self->rival, &self->best);
  memcpy(self->best_scales, self->rival_scales, dim * sizeof(double));
  return !isnan(gain) || found.mass == -INFINITY;
}
