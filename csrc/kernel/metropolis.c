#include "kernel/metropolis.h"

#include <math.h>
#include <string.h>

typedef struct {
  erg_kernel kernel;
  erg_spread *spread;
  double *proposal;
} metropolis;

bool erg_accept(double log_ratio, erg_stream *stream, erg_step_report *report) {
  if (log_ratio >= 0)
    report->acceptance = 1;
  else
    report->acceptance = isnan(log_ratio) ? 0 : exp(log_ratio);
  return erg_stream_uniform(stream) < report->acceptance;
}

static void step(erg_kernel *kernel, erg_target *target, erg_point *point, erg_stream *stream,
                 erg_step_report *report) {
  metropolis *self = (metropolis *)kernel;
  for (size_t i = 0; i < target->dim; i++)
    self->proposal[i] = erg_stream_normal(stream);
  erg_spread_step(self->spread, point->x, self->proposal);
  double log_density = target->eval(target, self->proposal, nullptr);
  report->evaluations = 1;
  if (!erg_accept(log_density - point->log_density, stream, report))
    return;
  memcpy(point->x, self->proposal, target->dim * sizeof *point->x);
  point->log_density = log_density;
  point->has_gradient = false;
}

static void transfer(erg_kernel *kernel, erg_archive *archive) {
  erg_spread_transfer(((metropolis *)kernel)->spread, archive);
}

erg_kernel *erg_metropolis_new(erg_arena *arena, erg_spread *spread) {
  static const erg_kernel_type type = {.step = step, .transfer = transfer};
  metropolis *self = ERG_NEW(arena, metropolis, 1);
  *self = (metropolis){{&type}, spread, ERG_NEW(arena, double, spread->dim)};
  return &self->kernel;
}
