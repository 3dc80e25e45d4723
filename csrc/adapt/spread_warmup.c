/* The covariance is a running blend of a guess and the draws of the current window. Windows double
 * in length, and each one's result is the next one's guess, so a bad start is soon forgotten. The
 * first guess has the prior's correlations and the target's own conditional widths. The scale
 * follows Robbins-Monro updates, which have the end of warm-up to themselves. */
#include "adapt/spread_warmup.h"

#include <math.h>
#include <string.h>

#include "adapt/climb.h"
#include "base/linalg.h"

constexpr double SLICE_WIDTH = 6;         /* in standard deviations */
constexpr double METROPOLIS_SCALE = 2.38; /* over the square root of the dimension */
constexpr double MOST_LOG_STRETCH = 100;
enum { LEAST_GUESS_WEIGHT = 10, SCALE_ONLY_SHARE = 6 };

typedef struct {
  double scale;        /* the best one for a normal target whose covariance is known */
  double acceptance;   /* the rate to aim for, or 0 to keep the scale */
  size_t guess_weight; /* in steps */
  size_t stride;       /* steps between the draws that are used */
} settings;

typedef struct {
  erg_adapter adapter;
  erg_spread *spread;
  erg_climber *climber;
  settings settings;
  size_t steps;
  size_t learning_steps;

  size_t step;
  size_t window_start;
  size_t window_end;
  size_t next_refresh;
  double log_stretch; /* of the scale, beyond its setting */
  double count;
  double *mean;
  double *squares; /* this, `guess` and `work` are laid out like the spread's factor */
  double *guess;
  double *work;
  double *vector;
} warmup;

static void add_draw(warmup *self, const double *x) {
  size_t dim = self->spread->dim;
  double *deviation = self->vector;
  self->count++;
  for (size_t i = 0; i < dim; i++) {
    deviation[i] = x[i] - self->mean[i];
    self->mean[i] += deviation[i] / self->count;
  }
  for (size_t i = 0; i < dim; i++) {
    double residual = x[i] - self->mean[i];
    if (self->spread->dense)
      erg_axpy(i + 1, residual, deviation, self->squares + i * dim);
    else
      self->squares[i] += residual * deviation[i];
  }
}

static void forget_draws(warmup *self) {
  self->count = 0;
  memset(self->mean, 0, self->spread->dim * sizeof *self->mean);
  memset(self->squares, 0, erg_spread_size(self->spread) * sizeof *self->squares);
}

/* Makes the covariance in `work` the spread's, unless it is not positive definite. */
static bool adopt_work(warmup *self) {
  erg_spread *spread = self->spread;
  bool valid = !spread->dense || erg_cholesky(spread->dim, self->work);
  for (size_t i = 0; !spread->dense && i < spread->dim; i++)
    valid &= erg_cholesky(1, self->work + i);
  if (valid)
    memcpy(spread->factor, self->work, erg_spread_size(spread) * sizeof *self->work);
  return valid;
}

static void blend(const warmup *self, double stretch, double *covariance) {
  double stride = (double)self->settings.stride;
  double guess_weight = (double)self->settings.guess_weight;
  double weight = stretch * stretch / (guess_weight + stride * self->count);
  for (size_t i = 0; i < erg_spread_size(self->spread); i++)
    covariance[i] = weight * (guess_weight * self->guess[i] + stride * self->squares[i]);
}

static void refresh(warmup *self) {
  blend(self, 1, self->work);
  adopt_work(self);
  self->next_refresh =
      self->step + self->settings.guess_weight / 4 + (self->step - self->window_start) / 8;
}

/* The guess becomes the covariance that the tuned steps imply. */
static void open_window(warmup *self, size_t length) {
  blend(self, exp(self->log_stretch), self->guess);
  self->log_stretch = 0;
  forget_draws(self);
  self->window_start = self->step;
  bool is_last = self->step + 2 * length > self->learning_steps;
  self->window_end = is_last ? self->learning_steps : self->step + length;
  refresh(self);
}

/* Stretches each variable of the guess until its conditional width is the given one. */
static void match_widths(warmup *self, double *widths) {
  erg_spread *spread = self->spread;
  size_t dim = spread->dim;
  for (size_t i = 0; spread->dense && i < dim; i++) {
    memset(self->work, 0, dim * sizeof *self->work);
    self->work[i] = 1;
    erg_lower_solve(dim, spread->factor, self->work);
    widths[i] *= sqrt(erg_dot(dim, self->work, self->work));
  }
  for (size_t i = 0; i < dim; i++) {
    if (!spread->dense)
      self->guess[i] = widths[i] * widths[i];
    for (size_t j = 0; spread->dense && j <= i; j++)
      self->guess[i * dim + j] *= widths[i] * widths[j];
  }
}

static void start(erg_adapter *adapter, erg_target *target, erg_point *point, erg_stream *stream) {
  warmup *self = (warmup *)adapter;
  if (self->steps > 0)
    erg_climb(self->climber, target, point, stream, self->vector);
  else
    erg_measure_scales(self->climber, target, point, stream, self->vector);
  match_widths(self, self->vector);
  open_window(self, 2 * self->settings.guess_weight);
}

static void tune_scale(warmup *self, double acceptance) {
  double gain = self->step <= self->learning_steps
                    ? 1 / sqrt((double)(self->step - self->window_start))
                    : 3 / (double)(30 + self->step - self->learning_steps);
  self->log_stretch += gain * (acceptance - self->settings.acceptance);
  self->log_stretch = fmax(-MOST_LOG_STRETCH, fmin(self->log_stretch, MOST_LOG_STRETCH));
}

static void learn_covariance(warmup *self, const double *x) {
  if (self->step % self->settings.stride == 0)
    add_draw(self, x);
  if (self->step == self->window_end && self->step < self->learning_steps)
    open_window(self, 2 * (self->window_end - self->window_start));
  else if (self->step >= self->next_refresh || self->step == self->learning_steps)
    refresh(self);
}

static void observe(erg_adapter *adapter, erg_target *, const erg_point *point, erg_stream *,
                    const erg_step_report *report) {
  warmup *self = (warmup *)adapter;
  self->step++;
  if (self->settings.acceptance > 0)
    tune_scale(self, report->acceptance);
  if (self->step <= self->learning_steps)
    learn_covariance(self, point->x);
  self->spread->scale = self->settings.scale * exp(self->log_stretch);
}

static void transfer(erg_adapter *adapter, erg_archive *archive) {
  warmup *self = (warmup *)adapter;
  erg_archive_count(archive, &self->step, self->steps);
  erg_archive_count(archive, &self->window_start, self->step);
  erg_archive_count(archive, &self->window_end, self->steps);
  erg_archive_count(archive, &self->next_refresh, SIZE_MAX);
  erg_archive_doubles(archive, &self->log_stretch, 1);
  erg_archive_doubles(archive, &self->count, 1);
  erg_archive_doubles(archive, self->mean, self->spread->dim);
  erg_archive_doubles(archive, self->squares, erg_spread_size(self->spread));
  erg_archive_doubles(archive, self->guess, erg_spread_size(self->spread));
}

/* Leaves a covariance in `guess` and its factor in the spread: the prior's, or the identity. Only
 * its correlations will count. */
static void guess_from_prior(warmup *self, const erg_warmup_plan *plan) {
  erg_spread *spread = self->spread;
  size_t bytes = erg_spread_size(spread) * sizeof *self->guess;
  memcpy(self->guess, spread->factor, bytes);
  if (!spread->dense || plan->prior_count <= 2 * spread->dim)
    return;
  for (size_t i = 0; i < plan->prior_count; i++)
    add_draw(self, plan->prior_draws + i * spread->dim);
  memcpy(self->work, self->squares, bytes);
  if (adopt_work(self))
    memcpy(self->guess, self->squares, bytes);
  forget_draws(self);
}

static erg_adapter *new_warmup(erg_arena *arena, erg_spread *spread, const erg_warmup_plan *plan,
                               settings chosen) {
  static const erg_adapter_type type = {start, observe, transfer};
  size_t size = erg_spread_size(spread);
  double *memory = ERG_NEW(arena, double, 3 * size + 2 * spread->dim);
  warmup *self = ERG_NEW(arena, warmup, 1);
  size_t scale_only_steps = chosen.acceptance > 0 ? plan->steps / SCALE_ONLY_SHARE : 0;
  chosen.guess_weight += LEAST_GUESS_WEIGHT;
  *self = (warmup){.adapter = {&type},
                   .spread = spread,
                   .climber = erg_climber_new(arena, spread->dim),
                   .settings = chosen,
                   .steps = plan->steps,
                   .learning_steps = plan->steps - scale_only_steps,
                   .squares = memory,
                   .guess = memory + size,
                   .work = memory + 2 * size,
                   .mean = memory + 3 * size,
                   .vector = memory + 3 * size + spread->dim};
  spread->scale = chosen.scale;
  guess_from_prior(self, plan);
  return &self->adapter;
}

/* A random walk takes some `dim` steps per independent draw, and a covariance needs `dim` draws. */
erg_adapter *erg_metropolis_warmup_new(erg_arena *arena, erg_spread *spread,
                                       const erg_warmup_plan *plan) {
  static const double best_acceptance[] = {0.44, 0.35, 0.31, 0.27, 0.234};
  size_t dim = spread->dim;
  settings chosen = {.scale = METROPOLIS_SCALE / sqrt((double)dim),
                     .acceptance = best_acceptance[dim < 5 ? dim - 1 : 4],
                     .guess_weight = dim * (spread->dense ? dim : LEAST_GUESS_WEIGHT),
                     .stride = 1 + dim / 4};
  return new_warmup(arena, spread, plan, chosen);
}

erg_adapter *erg_slice_warmup_new(erg_arena *arena, erg_spread *spread,
                                  const erg_warmup_plan *plan) {
  settings chosen = {
      .scale = SLICE_WIDTH, .guess_weight = spread->dense ? spread->dim / 2 : 0, .stride = 1};
  return new_warmup(arena, spread, plan, chosen);
}
