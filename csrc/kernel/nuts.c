/* Multinomial NUTS with the generalised U-turn checks, in whitened coordinates.
 *
 * The trajectory doubles, forwards or backwards, until it makes a U-turn. Each new half is built
 * one leapfrog step at a time: like the bits of a counter, finished spans of 1, 2, 4, ... steps
 * wait for a neighbour of their own length, so nothing recurses. */
#include "kernel/nuts.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "kernel/integrator.h"

/* A trajectory whose energies spread wider than this has diverged. The bound treats all its points
 * alike, as reversibility needs, and keeps their weights within the range of a double. */
constexpr double DIVERGENT_SPREAD = 500;

/* The momenta at both ends of some consecutive steps, in the order of travel, and the sum of all.
 */
typedef struct {
  double *first, *last, *sum;
} span;

/* The point drawn so far from some steps, and their total weight. */
typedef struct {
  double *x, *gradient;
  double log_density, energy, weight;
} candidate;

typedef struct {
  erg_nuts tuning;
  erg_integrator integrator;
  erg_phase ends[2]; /* backward, forward */
  span waiting[ERG_NUTS_MOST_DEPTH + 1];
  span whole;
  double *joined_sum;
  candidate chosen, fresh; /* from the old trajectory, and from its new half */
  double first_energy, least_energy, most_energy;
  double acceptance_sum;
  int steps;
  bool divergent;
} sampler;

/* Extends one end by a step. Returns false if the trajectory must stop before it. */
ERG_INLINED bool extend(sampler *nuts, erg_target *target, erg_phase *end, double time) {
  erg_leap leap = erg_integrate(&nuts->integrator, target, end, time);
  nuts->tuning.met_wall = leap == ERG_LEAP_WALL;
  nuts->divergent = leap == ERG_LEAP_ROUGH;
  nuts->steps++;
  if (leap != ERG_LEAP_SMOOTH && leap != ERG_LEAP_REFINED)
    return false;
  nuts->least_energy = end->energy < nuts->least_energy ? end->energy : nuts->least_energy;
  nuts->most_energy = end->energy > nuts->most_energy ? end->energy : nuts->most_energy;
  nuts->divergent = nuts->most_energy - nuts->least_energy > DIVERGENT_SPREAD;
  if (nuts->divergent)
    return false;
  end->weight = exp(nuts->first_energy - end->energy);
  if (leap == ERG_LEAP_SMOOTH)
    nuts->acceptance_sum += end->weight < 1 ? end->weight : 1;
  return true;
}

/* Adds up the momenta of two neighbouring spans, and tells whether they make a U-turn: together, or
 * either with the nearest step of the other. `sum` may belong to one of them. */
ERG_INLINED bool join_turns(size_t width, const span *early, const span *late, double *sum) {
  erg_lanes both_first = {}, both_last = {}, early_first = {}, early_last = {};
  erg_lanes late_first = {}, late_last = {};
  for (size_t i = 0; i < width; i += ERG_LANES) {
    erg_lanes both = ERG_AT(early->sum + i) + ERG_AT(late->sum + i);
    erg_lanes early_and_next = ERG_AT(early->sum + i) + ERG_AT(late->first + i);
    erg_lanes late_and_previous = ERG_AT(late->sum + i) + ERG_AT(early->last + i);
    both_first += both * ERG_AT(early->first + i);
    both_last += both * ERG_AT(late->last + i);
    early_first += early_and_next * ERG_AT(early->first + i);
    early_last += early_and_next * ERG_AT(late->first + i);
    late_first += late_and_previous * ERG_AT(early->last + i);
    late_last += late_and_previous * ERG_AT(late->last + i);
    ERG_AT(sum + i) = both;
  }
  return (ERG_TOTAL(both_first) <= 0) | (ERG_TOTAL(both_last) <= 0) |
         (ERG_TOTAL(early_first) <= 0) | (ERG_TOTAL(early_last) <= 0) |
         (ERG_TOTAL(late_first) <= 0) | (ERG_TOTAL(late_last) <= 0);
}

/* Joins step `number` of the new half to the spans that it completes, and leaves the result
 * waiting. Returns false at a U-turn. */
ERG_INLINED bool file_step(sampler *nuts, size_t number, double *momentum) {
  size_t width = nuts->tuning.metric.width;
  span late = {momentum, momentum, momentum};
  span *early = nuts->waiting;
  for (; number & 1; number >>= 1, early++) {
    if (join_turns(width, early, &late, nuts->joined_sum))
      return false;
    late.first = early->first;
    late.sum = nuts->joined_sum;
  }
  for (size_t i = 0; i < width; i += ERG_LANES) {
    ERG_AT(early->first + i) = ERG_AT(late.first + i);
    ERG_AT(early->last + i) = ERG_AT(late.last + i);
    ERG_AT(early->sum + i) = ERG_AT(late.sum + i);
  }
  return true;
}

/* Makes the newest step the new half's candidate, with its share of the half's weight. */
ERG_INLINED void offer(sampler *nuts, const erg_phase *end, erg_stream *stream) {
  candidate *fresh = &nuts->fresh;
  fresh->weight += end->weight;
  if (erg_stream_uniform(stream) * fresh->weight > end->weight)
    return;
  for (size_t i = 0; i < nuts->tuning.metric.width; i += ERG_LANES) {
    ERG_AT(fresh->x + i) = ERG_AT(end->x + i);
    ERG_AT(fresh->gradient + i) = ERG_AT(end->gradient + i);
  }
  fresh->log_density = end->log_density;
  fresh->energy = end->energy;
}

/* Favours the new half, which lies further from the start. */
ERG_INLINED void choose_half(sampler *nuts, erg_stream *stream) {
  candidate old = nuts->chosen;
  if (erg_stream_uniform(stream) * old.weight < nuts->fresh.weight) {
    nuts->chosen = nuts->fresh;
    nuts->fresh.x = old.x;
    nuts->fresh.gradient = old.gradient;
  }
  nuts->chosen.weight = old.weight + nuts->fresh.weight;
}

/* Doubles the trajectory until it must stop. Returns how often it doubled. */
ERG_CLONED static size_t grow(sampler *nuts, erg_target *target, erg_stream *stream) {
  size_t width = nuts->tuning.metric.width;
  uint64_t directions = erg_stream_bits(stream);
  for (size_t depth = 0; depth < nuts->tuning.depth_limit; depth++) {
    bool forward = (directions >> depth) & 1;
    erg_phase *end = &nuts->ends[forward];
    double time = forward ? nuts->tuning.step_size : -nuts->tuning.step_size;
    nuts->whole.first = nuts->ends[!forward].momentum;
    erg_lanes_copy(width, end->momentum, nuts->whole.last);
    nuts->fresh.weight = 0;
    for (size_t number = 0; number < (size_t)1 << depth; number++) {
      if (!extend(nuts, target, end, time))
        return depth;
      offer(nuts, end, stream);
      if (!file_step(nuts, number, end->momentum))
        return depth;
    }
    choose_half(nuts, stream);
    if (join_turns(width, &nuts->whole, &nuts->waiting[depth], nuts->whole.sum))
      return depth + 1;
  }
  return nuts->tuning.depth_limit;
}

/* Starts a trajectory at the chosen point, with a new momentum. */
ERG_CLONED static void launch(sampler *nuts, erg_stream *stream) {
  const erg_metric *metric = &nuts->tuning.metric;
  erg_phase *backward = &nuts->ends[0], *forward = &nuts->ends[1];
  erg_metric_force(metric, nuts->chosen.gradient, forward->force);
  double kinetic = 0;
  for (size_t i = 0; i < metric->dim; i++) {
    forward->momentum[i] = erg_stream_normal(stream);
    kinetic += 0.5 * forward->momentum[i] * forward->momentum[i];
  }
  /* A divergence can leave NaN in the padding. */
  for (size_t i = metric->dim; i < metric->width; i++)
    forward->momentum[i] = 0;
  erg_lanes_copy(metric->width, nuts->chosen.x, forward->x);
  erg_lanes_copy(metric->width, forward->momentum, nuts->whole.sum);
  forward->log_density = nuts->chosen.log_density;
  forward->energy = nuts->chosen.energy = kinetic - forward->log_density;
  erg_phase_copy(metric->width, forward, backward);
  nuts->chosen.weight = 1;
  nuts->first_energy = nuts->least_energy = nuts->most_energy = nuts->chosen.energy;
  nuts->acceptance_sum = 0;
  nuts->integrator.highest_rough = -INFINITY;
  nuts->steps = nuts->integrator.evaluations = 0;
  nuts->divergent = nuts->tuning.met_wall = false;
}

/* A wall says nothing about the integrator's error, so the step that met it is left out, unless it
 * was the only one: then the step size is too long for the support. */
static double mean_acceptance(const sampler *nuts) {
  int counted = nuts->steps - nuts->tuning.met_wall;
  return counted > 0 ? nuts->acceptance_sum / counted : 0;
}

/* Splitting mends a step that is rough in a tail. One that is rough where the density is highest
 * has found the neck of a funnel, which may hide mass however the step ended. */
static bool met_neck(const sampler *nuts) {
  return nuts->integrator.highest_rough > nuts->tuning.high_density;
}

/* Moves the chosen point along one trajectory, and adds that to the report. */
static void travel(sampler *nuts, erg_target *target, erg_stream *stream, erg_step_report *report) {
  launch(nuts, stream);
  int depth = (int)grow(nuts, target, stream);
  report->tree_depth = depth > report->tree_depth ? depth : report->tree_depth;
  report->acceptance += mean_acceptance(nuts) / nuts->tuning.trajectories;
  report->evaluations += nuts->integrator.evaluations;
  report->divergent |= nuts->divergent || met_neck(nuts);
}

static void step(erg_kernel *kernel, erg_target *target, erg_point *point, erg_stream *stream,
                 erg_step_report *report) {
  sampler *nuts = (sampler *)kernel;
  size_t bytes = nuts->tuning.metric.dim * sizeof(double);
  memcpy(nuts->chosen.x, point->x, bytes);
  nuts->chosen.log_density = point->log_density;
  nuts->tuning.was_moved = !point->has_gradient;
  if (point->has_gradient) {
    memcpy(nuts->chosen.gradient, point->gradient, bytes);
  } else {
    target->eval(target, point->x, nuts->chosen.gradient);
    /* Another kernel or new data may have shifted the level of the density. */
    nuts->tuning.high_density = INFINITY;
  }

  for (size_t done = 0; done < nuts->tuning.trajectories; done++)
    travel(nuts, target, stream, report);
  report->step_size = nuts->tuning.step_size;
  report->energy = nuts->chosen.energy;

  memcpy(point->x, nuts->chosen.x, bytes);
  memcpy(point->gradient, nuts->chosen.gradient, bytes);
  point->log_density = nuts->chosen.log_density;
  point->has_gradient = true;
}

static void transfer(erg_kernel *kernel, erg_archive *archive) {
  erg_nuts *tuning = (erg_nuts *)kernel;
  erg_metric_transfer(&tuning->metric, archive);
  erg_archive_doubles(archive, &tuning->step_size, 1);
  erg_archive_doubles(archive, &tuning->high_density, 1);
  erg_archive_count(archive, &tuning->depth_limit, (size_t)tuning->options.max_depth);
  erg_archive_count(archive, &tuning->trajectories, ERG_NUTS_MOST_TRAJECTORIES);
}

/* Hands out the next vector of a block. */
static double *take(double **block, size_t width) {
  *block += width;
  return *block - width;
}

erg_kernel *erg_nuts_new(erg_arena *arena, size_t dim, const erg_nuts_options *options) {
  static const erg_kernel_type type = {.needs_gradient = true, .step = step, .transfer = transfer};
  sampler *nuts = ERG_NEW(arena, sampler, 1);
  nuts->tuning = (erg_nuts){.kernel = {&type},
                            .options = *options,
                            .metric = erg_metric_new(arena, dim, options->metric),
                            .step_size = options->step_size > 0 ? options->step_size : 1,
                            .high_density = INFINITY,
                            .trajectories = 1,
                            .depth_limit = (size_t)options->max_depth};

  /* A step size that the user chose is taken as it is. */
  nuts->integrator = erg_integrator_new(arena, &nuts->tuning.metric, options->step_size == 0);
  nuts->ends[0] = erg_phase_new(arena, nuts->tuning.metric.width);
  nuts->ends[1] = erg_phase_new(arena, nuts->tuning.metric.width);

  double **singles[] = {&nuts->whole.last,    &nuts->whole.sum,       &nuts->joined_sum,
                        &nuts->chosen.x,      &nuts->chosen.gradient, &nuts->fresh.x,
                        &nuts->fresh.gradient};
  size_t count = sizeof singles / sizeof *singles, width = nuts->tuning.metric.width;
  double *block = ERG_NEW(arena, double, (count + 3 * nuts->tuning.depth_limit) * width);
  for (size_t i = 0; i < count; i++)
    *singles[i] = take(&block, width);
  for (size_t depth = 0; depth < nuts->tuning.depth_limit; depth++) {
    nuts->waiting[depth].first = take(&block, width);
    nuts->waiting[depth].last = take(&block, width);
    nuts->waiting[depth].sum = take(&block, width);
  }
  return &nuts->tuning.kernel;
}

double erg_nuts_step_size(const erg_kernel *kernel) {
  return ((const erg_nuts *)kernel)->step_size;
}

erg_metric_kind erg_nuts_metric_kind(const erg_kernel *kernel) {
  return ((const erg_nuts *)kernel)->metric.kind;
}

void erg_nuts_inverse_metric(const erg_kernel *kernel, double *diagonal) {
  erg_metric_variances(&((const erg_nuts *)kernel)->metric, diagonal);
}
