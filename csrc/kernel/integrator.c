#include "kernel/integrator.h"

/* A smaller tolerance ends too many trajectories on one-way steps. More parts would let a chain
 * stick in a funnel without a divergence to show for it. */
enum { TOLERANCE = 4, MOST_PARTS = 4 };

erg_phase erg_phase_new(erg_arena *arena, size_t width) {
  double *block = ERG_NEW(arena, double, 4 * width);
  return (erg_phase){.x = block,
                     .momentum = block + width,
                     .force = block + 2 * width,
                     .gradient = block + 3 * width};
}

erg_integrator erg_integrator_new(erg_arena *arena, const erg_metric *metric, bool refines) {
  return (erg_integrator){.metric = metric,
                          .tolerance = refines ? TOLERANCE : INFINITY,
                          .most_parts = refines ? MOST_PARTS : 1,
                          .start = erg_phase_new(arena, metric->width),
                          .trial = erg_phase_new(arena, metric->width)};
}

/* The step back from `end` takes the same parts only if each coarser split of it is rough. */
static bool is_reversible(erg_integrator *integrator, erg_target *target, const erg_phase *end,
                          double time, int parts) {
  for (int coarser = parts / 2; coarser >= 1; coarser /= 2) {
    erg_phase_copy(integrator->metric->width, end, &integrator->trial);
    if (erg_leapfrog(integrator, target, &integrator->trial, -time, coarser) != ERG_LEAP_ROUGH)
      return false;
  }
  return true;
}

erg_leap erg_refine(erg_integrator *integrator, erg_target *target, erg_phase *end, double time) {
  integrator->highest_rough = fmax(integrator->highest_rough, integrator->start.log_density);
  for (int parts = 2; parts <= integrator->most_parts; parts *= 2) {
    erg_phase_copy(integrator->metric->width, &integrator->start, end);
    erg_leap leap = erg_leapfrog(integrator, target, end, time, parts);
    if (leap == ERG_LEAP_SMOOTH)
      return is_reversible(integrator, target, end, time, parts) ? ERG_LEAP_REFINED
                                                                 : ERG_LEAP_ONE_WAY;
    if (leap == ERG_LEAP_WALL)
      return leap;
  }
  return ERG_LEAP_ROUGH;
}
