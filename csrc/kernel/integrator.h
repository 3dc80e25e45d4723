/* Leapfrog steps in whitened coordinates. A step that changes the energy too much is taken again in
 * 2, 4, ... parts, as in WALNUTS (Bou-Rabee, Carpenter, Kleppe and Liu). So the step size can
 * suit the bulk of the target without diverging where it narrows. */
#ifndef ERG_KERNEL_INTEGRATOR_H
#define ERG_KERNEL_INTEGRATOR_H

#include <math.h>

#include "kernel/lanes.h"
#include "kernel/metric.h"
#include "target/target.h"

/* A point of phase space. */
typedef struct {
  double *x, *momentum, *force, *gradient;
  double log_density, energy, weight;
} erg_phase;

typedef enum {
  ERG_LEAP_SMOOTH,
  ERG_LEAP_REFINED, /* smooth once it was split */
  ERG_LEAP_ROUGH,   /* however it was split: a divergence */
  ERG_LEAP_WALL,    /* it left the support */
  ERG_LEAP_ONE_WAY  /* the step back would be split otherwise, and end elsewhere */
} erg_leap;

typedef struct {
  const erg_metric *metric;
  double tolerance; /* of the change of energy in one step */
  int most_parts;
  int evaluations;
  double highest_rough; /* the highest log density from which a step had to be split */
  erg_phase start, trial;
} erg_integrator;

erg_phase erg_phase_new(erg_arena *arena, size_t width);
erg_integrator erg_integrator_new(erg_arena *arena, const erg_metric *metric, bool refines);

/* Takes a rough step again, from integrator->start. */
erg_leap erg_refine(erg_integrator *integrator, erg_target *target, erg_phase *end, double time);

/* Copies what a step starts from. */
ERG_INLINED void erg_phase_copy(size_t width, const erg_phase *from, erg_phase *to) {
  for (size_t i = 0; i < width; i += ERG_LANES) {
    ERG_AT(to->x + i) = ERG_AT(from->x + i);
    ERG_AT(to->momentum + i) = ERG_AT(from->momentum + i);
    ERG_AT(to->force + i) = ERG_AT(from->force + i);
  }
  to->log_density = from->log_density;
  to->energy = from->energy;
}

ERG_INLINED void erg_kick(size_t width, double time, erg_phase *phase) {
  erg_lanes squares = {};
  for (size_t i = 0; i < width; i += ERG_LANES) {
    erg_lanes momentum = ERG_AT(phase->momentum + i) + time * ERG_AT(phase->force + i);
    ERG_AT(phase->momentum + i) = momentum;
    squares += momentum * momentum;
  }
  phase->energy = 0.5 * ERG_TOTAL(squares) - phase->log_density;
}

/* Takes one step in equal parts. The result is smooth, rough or a wall. */
ERG_INLINED erg_leap erg_leapfrog(erg_integrator *integrator, erg_target *target, erg_phase *phase,
                                  double time, int parts) {
  const erg_metric *metric = integrator->metric;
  double first_energy = phase->energy, part = time / parts;
  for (int done = 0; done < parts; done++) {
    erg_kick(metric->width, 0.5 * part, phase);
    erg_metric_drift(metric, part, phase->momentum, phase->x);
    phase->log_density = target->eval(target, phase->x, phase->gradient);
    integrator->evaluations++;
    /* A step that was flung out of the support overflowed; it did not meet a wall. */
    if (!isfinite(phase->log_density))
      return phase->energy - first_energy < 50.0 + metric->dim ? ERG_LEAP_WALL : ERG_LEAP_ROUGH;
    erg_metric_force(metric, phase->gradient, phase->force);
    erg_kick(metric->width, 0.5 * part, phase);
  }
  bool smooth = fabs(phase->energy - first_energy) < integrator->tolerance;
  return smooth ? ERG_LEAP_SMOOTH : ERG_LEAP_ROUGH;
}

/* Moves `end` by one step. It is of use afterwards only if the step was smooth or refined. */
ERG_INLINED erg_leap erg_integrate(erg_integrator *integrator, erg_target *target, erg_phase *end,
                                   double time) {
  erg_phase_copy(integrator->metric->width, end, &integrator->start);
  erg_leap leap = erg_leapfrog(integrator, target, end, time, 1);
  return leap == ERG_LEAP_ROUGH ? erg_refine(integrator, target, end, time) : leap;
}

#endif
