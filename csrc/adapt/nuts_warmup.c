/* The metric is fitted again at times that double, each time to the later draws so far. The
 * step size follows a Robbins-Monro recursion, which has the end of warm-up to itself. */
#include "adapt/nuts_warmup.h"

#include <math.h>
#include <stdint.h>

#include "adapt/climb.h"
#include "adapt/fisher.h"
#include "adapt/hessian.h"
#include "adapt/jumps.h"

enum { MANY_DIMENSIONS = 10000 }; /* from here on, memory limits the window */
enum { FEWEST_DRAWS = 4, MOST_DRAWS = 256, EARLY_STEPS = 30, EARLY_DEPTH = 6 };
enum { SETTLED_STEPS = 60, MOST_GRADIENTS = 256 }; /* for a step of several trajectories */

/* A step size grows past this only slowly: from 2 on, a normal target flings a trajectory away. */
constexpr double LONG_STEP = 1.6;
/* Misfits: of a target that is all but normal, and of one that needs a longer warm-up. */
constexpr double NEARLY_NORMAL = 1.025;
constexpr double FAR_FROM_NORMAL = 1.2;
/* From one draw to the next. It makes a draw worth about half an independent one. */
constexpr double AIMED_CORRELATION = 0.3;

typedef struct {
  erg_adapter adapter;
  erg_nuts *nuts;
  size_t steps, last_fit, spacing; /* the window takes one draw in `spacing` */
  erg_climber *climber;
  erg_stretcher *stretcher;
  erg_hessian *hessian; /* nullptr where a dense metric is out of the question */
  erg_metric rival;

  size_t step;
  erg_window window;
  erg_jumps jumps; /* since the last fit but one */
  struct {
    double acceptance;          /* the aim */
    double crossings, last_gap; /* of the acceptance over its aim */
    double log_sum, log_count;  /* of the step sizes to average */
    double density_sum;         /* of the log densities since the last fit */
    double misfit;              /* at the last fit */
    double gradients;           /* of the steps in `jumps` */
    double walls;               /* met since the last fit */
  } tuning;
} warmup;

size_t erg_nuts_default_warmup(size_t dim) {
  return dim < 50 ? 200 + dim : 250;
}

static void limit_depth(warmup *self) {
  size_t most = (size_t)self->nuts->options.max_depth;
  bool early = self->step < EARLY_STEPS && self->step < self->last_fit;
  self->nuts->depth_limit = early && most > EARLY_DEPTH ? EARLY_DEPTH : most;
}

static void start(erg_adapter *adapter, erg_target *target, erg_point *point, erg_stream *stream) {
  warmup *self = (warmup *)adapter;
  erg_nuts *nuts = self->nuts;
  if (self->steps > 0)
    erg_climb(self->climber, target, point, stream, nuts->metric.scales);
  else
    erg_measure_scales(self->climber, target, point, stream, nuts->metric.scales);
  if (nuts->options.metric == ERG_METRIC_DENSE)
    erg_metric_make_dense(&nuts->metric);
  if (nuts->options.step_size == 0)
    nuts->step_size = pow((double)target->dim, -0.25);
  limit_depth(self);
}

/* The gain falls only when the acceptance crosses its aim, so a step size that is far
 * off keeps moving fast. */
static void tune_step_size(warmup *self, double acceptance) {
  double gap = acceptance - self->tuning.acceptance;
  self->tuning.crossings += gap * self->tuning.last_gap < 0;
  self->tuning.last_gap = gap;
  double step_size = self->nuts->step_size * exp(gap * 3 / (2 + self->tuning.crossings));
  double most = fmin(fmax(LONG_STEP, 1.1 * self->nuts->step_size), 1e100);
  self->nuts->step_size = fmin(fmax(step_size, 1e-100), most);
  if (self->step > self->last_fit + (self->steps - self->last_fit) / 4) {
    self->tuning.log_sum += log(self->nuts->step_size);
    self->tuning.log_count++;
  }
  if (self->step == self->steps)
    self->nuts->step_size = exp(self->tuning.log_sum / self->tuning.log_count);
}

/* Work per effective draw, up to a factor. */
static double expected_work(erg_window *window, const erg_metric *metric) {
  erg_window_whiten(window, metric);
  size_t rank = metric->kind == ERG_METRIC_DENSE ? metric->dim : metric->rank;
  return pow(erg_window_misfit(window), 3) * erg_metric_step_work(metric, rank);
}

static void fit_factor(warmup *self, erg_target *target, double most_excess, erg_stream *stream) {
  erg_metric *metric = &self->nuts->metric;
  erg_window *window = &self->window;
  bool complete = erg_fit_stretches(self->stretcher, window, most_excess, stream, metric);
  if (!complete && metric->rank > 0) {
    /* Correlations had distorted the scales. */
    erg_fit_scales(window, most_excess, metric);
    erg_fit_stretches(self->stretcher, window, most_excess, stream, metric);
  }
  if (!self->hessian)
    return;
  double work = expected_work(window, metric);
  if (work <= erg_metric_step_work(metric, metric->dim))
    return;
  erg_metric_copy(metric, &self->rival);
  if (erg_fit_hessian(self->hessian, target, window->mean_x, &self->rival) &&
      expected_work(window, &self->rival) < work)
    erg_metric_copy(&self->rival, metric);
}

/* Long steps suit a small normal target. In many dimensions they mix the variances too slowly, and
 * the further the target is from normal, the more often they fail where it narrows. */
static double aimed_acceptance(const erg_nuts *nuts, double misfit) {
  if (nuts->options.acceptance > 0)
    return nuts->options.acceptance;
  bool small = nuts->metric.dim <= 10;
  double if_normal = small ? 0.7 : 0.8;
  double caution = small ? 10 : 30; /* many normal coordinates dilute the misfit of a few */
  return fmin(1 - (1 - if_normal) / (1 + caution * (misfit - 1)), 0.95);
}

static void fit_metric(warmup *self, erg_target *target, erg_stream *stream) {
  erg_metric *metric = &self->nuts->metric;
  erg_metric_kind request = self->nuts->options.metric;
  double most_excess = self->tuning.walls > 0 ? 2 : 100;
  erg_window_select(&self->window, self->window.added - self->window.added / 4);
  erg_metric_make_diagonal(metric);
  erg_fit_scales(&self->window, most_excess, metric);
  if (request != ERG_METRIC_DIAGONAL && metric->dim > 1 && self->window.count >= 9)
    fit_factor(self, target, most_excess, stream);
  bool cheaper = metric->rank > 0 && erg_metric_step_work(metric, metric->rank) >=
                                         erg_metric_step_work(metric, metric->dim);
  if (metric->lower && metric->kind != ERG_METRIC_DENSE && (cheaper || request == ERG_METRIC_DENSE))
    erg_metric_make_dense(metric);
  erg_window_whiten(&self->window, metric);
  self->tuning.misfit = erg_window_misfit(&self->window);
  self->tuning.acceptance = aimed_acceptance(self->nuts, self->tuning.misfit);
  self->tuning.walls = 0;
  self->tuning.crossings = 0;
}

/* A normal target's log density has variance dim / 2, and is hardly ever this far above its mean.
 * In few dimensions the margin must also cover the error of that mean. */
static void note_density(warmup *self, double log_density) {
  self->tuning.density_sum += log_density;
  double mean = self->tuning.density_sum / (self->step - self->last_fit);
  self->nuts->high_density = mean + 2.7 * sqrt(0.5 * fmax(self->nuts->metric.dim, 10));
}

/* With a step size of the user's, or among other kernels, a step is one trajectory. */
static bool may_repeat(const warmup *self) {
  return self->step >= SETTLED_STEPS && self->nuts->options.step_size == 0 &&
         !self->nuts->was_moved && self->tuning.misfit > NEARLY_NORMAL;
}

/* The effective draws for each gradient hardly depend on how many trajectories make a step. So a
 * chain that mixes slowly takes more, and the usual number of draws is enough. */
static void choose_trajectories(warmup *self) {
  double correlation = fmin(fmax(erg_jumps_correlation(&self->jumps), 0.01), 0.99);
  double needed = log(AIMED_CORRELATION) / log(correlation);
  double affordable = MOST_GRADIENTS * self->jumps.count / self->tuning.gradients;
  double count = fmin(ceil(self->nuts->trajectories * fmin(needed, affordable) - 0.1),
                      ERG_NUTS_MOST_TRAJECTORIES);
  /* A warm-up that missed the slow tails would ask for too few. */
  double fewest = self->tuning.misfit > FAR_FROM_NORMAL && affordable >= 1 ? 2 : 1;
  self->nuts->trajectories = may_repeat(self) ? (size_t)fmax(count, fewest) : 1;
}

static void pace(warmup *self, const erg_point *point, const erg_step_report *report) {
  if (self->step == self->last_fit / 2 && may_repeat(self) && self->tuning.misfit > FAR_FROM_NORMAL)
    self->nuts->trajectories = 2;
  if (self->step <= self->last_fit / 2)
    return;
  erg_jumps_add(&self->jumps, point->x);
  self->tuning.gradients += report->evaluations;
  if (self->step == self->steps)
    choose_trajectories(self);
}

static bool is_time_to_fit(const warmup *self) {
  size_t time = self->last_fit;
  while (time > self->step)
    time /= 2;
  return time == self->step && self->window.added >= FEWEST_DRAWS;
}

static void observe(erg_adapter *adapter, erg_target *target, const erg_point *point,
                    erg_stream *stream, const erg_step_report *report) {
  warmup *self = (warmup *)adapter;
  if (self->step >= self->steps)
    return;
  self->step++;
  self->tuning.walls += self->nuts->met_wall;
  if (self->nuts->options.step_size == 0)
    tune_step_size(self, report->acceptance);
  if (self->step <= self->last_fit && self->step % self->spacing == 0)
    erg_window_add(&self->window, point->x, point->gradient);
  if (self->step > self->last_fit)
    note_density(self, point->log_density);
  if (is_time_to_fit(self))
    fit_metric(self, target, stream);
  pace(self, point, report);
  limit_depth(self);
}

static void transfer(erg_adapter *adapter, erg_archive *archive) {
  warmup *self = (warmup *)adapter;
  erg_archive_count(archive, &self->step, self->steps);
  erg_archive_bytes(archive, &self->tuning, sizeof self->tuning);
  erg_jumps_transfer(&self->jumps, archive);
  if (self->step < self->last_fit)
    erg_window_transfer(&self->window, archive);
}

erg_adapter *erg_nuts_warmup_new(erg_arena *arena, erg_kernel *kernel,
                                 const erg_warmup_plan *plan) {
  static const erg_adapter_type type = {start, observe, transfer};
  erg_nuts *nuts = (erg_nuts *)kernel;
  size_t dim = nuts->metric.dim, last_fit = plan->steps - (plan->steps + 3) / 4;
  size_t spacing = 1 + last_fit / (dim < MANY_DIMENSIONS ? MOST_DRAWS : MOST_DRAWS / 4);
  warmup *self = ERG_NEW(arena, warmup, 1);
  *self = (warmup){.adapter = {&type},
                   .nuts = nuts,
                   .steps = plan->steps,
                   .last_fit = last_fit,
                   .spacing = spacing,
                   .climber = erg_climber_new(arena, dim),
                   .stretcher = erg_stretcher_new(arena, &nuts->metric),
                   .jumps = erg_jumps_new(arena, dim),
                   .window = erg_window_new(arena, dim, 1 + last_fit / spacing)};
  self->tuning.acceptance = aimed_acceptance(nuts, 1);
  if (nuts->metric.lower) {
    self->hessian = erg_hessian_new(arena, dim);
    self->rival = erg_metric_new(arena, dim, nuts->options.metric);
  }
  return &self->adapter;
}
