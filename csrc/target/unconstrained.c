#include "target/unconstrained.h"

#include <math.h>
#include <string.h>

constexpr double RELATIVE_NUDGE = 0x1p-20;

size_t erg_blocks_dim(erg_blocks blocks) {
  size_t dim = 0;
  for (size_t i = 0; i < blocks.count; i++)
    dim += erg_block_dim(&blocks.blocks[i]);
  return dim;
}

double erg_constrain_blocks(erg_blocks blocks, const double *x, double *values) {
  double log_jacobian = 0;
  for (size_t i = 0; i < blocks.count; i++) {
    log_jacobian += erg_constrain(&blocks.blocks[i], x, values);
    x += erg_block_dim(&blocks.blocks[i]);
  }
  return log_jacobian;
}

void erg_unconstrain_blocks(erg_blocks blocks, const double *values, double *x) {
  for (size_t i = 0; i < blocks.count; i++) {
    erg_unconstrain(&blocks.blocks[i], values, x);
    x += erg_block_dim(&blocks.blocks[i]);
  }
}

static double log_density_at(erg_unconstrained *self, const double *x, double *value_gradient) {
  if (self->pulse)
    erg_pulse_tick(self->pulse);
  self->evaluations++;
  double log_jacobian = erg_constrain_blocks(self->blocks, x, self->values);
  if (!isfinite(log_jacobian))
    return -INFINITY;
  double log_density = self->density->eval(self->density, self->values, value_gradient);
  if (log_density < INFINITY)
    return log_density + self->jacobian * log_jacobian;
  self->invalid++;
  return NAN;
}

static void pull_back(const erg_unconstrained *self, const double *x, double *gradient) {
  for (size_t i = 0, first = 0; i < self->blocks.count; i++) {
    const erg_block *block = &self->blocks.blocks[i];
    erg_pull_back(block, x + first, self->values, self->value_gradient, self->jacobian,
                  gradient + first);
    first += erg_block_dim(block);
  }
}

static void difference(erg_unconstrained *self, const double *x, double *gradient) {
  memcpy(self->nudged, x, self->target.dim * sizeof *x);
  for (size_t i = 0; i < self->target.dim; i++) {
    double nudge = RELATIVE_NUDGE * (x[i] == 0 ? 1 : fabs(x[i]));
    self->nudged[i] = x[i] + nudge;
    double above = log_density_at(self, self->nudged, nullptr);
    self->nudged[i] = x[i] - nudge;
    double slope = (above - log_density_at(self, self->nudged, nullptr)) / (2 * nudge);
    self->nudged[i] = x[i];
    gradient[i] = isfinite(slope) ? slope : 0;
  }
}

static double eval(erg_target *target, const double *x, double *gradient) {
  erg_unconstrained *self = (erg_unconstrained *)target;
  bool exact = gradient && self->density->has_gradient;
  double log_density = log_density_at(self, x, exact ? self->value_gradient : nullptr);
  if (!gradient || !isfinite(log_density))
    return log_density;
  if (exact)
    pull_back(self, x, gradient);
  else
    difference(self, x, gradient);
  return log_density;
}

erg_unconstrained erg_unconstrained_of(erg_arena *arena, erg_target *density, erg_blocks blocks) {
  size_t dim = erg_blocks_dim(blocks);
  double *memory = ERG_NEW(arena, double, 2 * density->dim + dim);
  return (erg_unconstrained){.target = {eval, dim, density->has_gradient, density->thread_safe},
                             .density = density,
                             .blocks = blocks,
                             .jacobian = 1,
                             .values = memory,
                             .value_gradient = memory + density->dim,
                             .nudged = memory + 2 * density->dim};
}
