#include <math.h>
#include <string.h>

#include "chain/move.h"

enum { STALE = 0 };

typedef struct {
  erg_move move;
  erg_unconstrained view;
  erg_kernel *kernel;
  erg_adapter *adapter;
  size_t observations_left;
  bool started;
  erg_point point;
  size_t version;  /* of the position that `point` matches */
  double *matched; /* `point.x` when it last matched */
} kernel_move;

static bool catch_up(kernel_move *self, erg_position *position) {
  if (!erg_position_evaluate(position))
    return false;
  erg_unconstrained *view = &self->view;
  erg_unconstrain_blocks(view->blocks, position->values, self->point.x);
  double log_jacobian = erg_constrain_blocks(view->blocks, self->point.x, view->values);
  self->point.log_density = position->log_density + log_jacobian;
  self->point.has_gradient = false;
  memcpy(self->matched, self->point.x, view->target.dim * sizeof *self->matched);
  memcpy(view->values, position->values, position->size * sizeof *view->values);
  self->version = position->version;
  return true;
}

static void publish(kernel_move *self, erg_position *position) {
  erg_unconstrained *view = &self->view;
  size_t bytes = view->target.dim * sizeof *self->matched;
  if (memcmp(self->matched, self->point.x, bytes) != 0) {
    memcpy(self->matched, self->point.x, bytes);
    double log_jacobian = erg_constrain_blocks(view->blocks, self->point.x, view->values);
    erg_position_set(position, view->values, self->point.log_density - log_jacobian);
  }
  self->version = position->version;
}

static bool step(erg_move *move, erg_position *position) {
  kernel_move *self = (kernel_move *)move;
  erg_target *target = &self->view.target;
  if (self->version != position->version && !catch_up(self, position))
    return false;
  self->view.pulse = position->pulse;
  self->view.evaluations = 0;
  self->view.invalid = 0;
  if (self->adapter && !self->started) {
    self->version = STALE; /* an error may leave the point anywhere */
    self->adapter->type->start(self->adapter, target, &self->point, &position->stream);
    self->started = true;
    self->view.invalid = 0;
  }

  position->report = (erg_step_report){};
  self->kernel->type->step(self->kernel, target, &self->point, &position->stream,
                           &position->report);
  erg_position_count(position, self->view.values);
  publish(self, position);

  if (self->adapter && self->observations_left > 0 && position->warming_up) {
    self->observations_left--;
    self->adapter->type->observe(self->adapter, target, &self->point, &position->stream,
                                 &position->report);
  }
  position->tally.evaluations += self->view.evaluations;
  position->tally.invalid += self->view.invalid;
  return true;
}

static void transfer(erg_move *move, erg_archive *archive) {
  kernel_move *self = (kernel_move *)move;
  size_t dim = self->view.target.dim;
  erg_archive_count(archive, &self->version, SIZE_MAX);
  erg_archive_doubles(archive, self->point.x, dim);
  for (size_t i = 0; i < dim && archive->mode == ERG_ARCHIVE_READ; i++)
    archive->damaged |= self->version != STALE && isnan(self->point.x[i]);
  erg_archive_doubles(archive, &self->point.log_density, 1);
  erg_archive_doubles(archive, self->point.gradient, dim);
  erg_archive_flag(archive, &self->point.has_gradient);
  erg_archive_doubles(archive, self->matched, dim);
  erg_archive_doubles(archive, self->view.values, self->view.density->dim);
  self->kernel->type->transfer(self->kernel, archive);
  erg_archive_flag(archive, &self->started);
  erg_archive_count(archive, &self->observations_left, self->observations_left);
  if (self->adapter && (self->observations_left > 0 || !self->started))
    self->adapter->type->transfer(self->adapter, archive);
}

erg_move *erg_kernel_move(erg_arena *arena, erg_target *density, erg_blocks blocks,
                          erg_kernel *kernel, erg_adapter *adapter, size_t warmup) {
  size_t dim = erg_blocks_dim(blocks);
  double *memory = ERG_NEW(arena, double, 3 * dim);
  kernel_move *self = ERG_NEW(arena, kernel_move, 1);
  *self = (kernel_move){.move = {step, transfer, adapter != nullptr},
                        .view = erg_unconstrained_of(arena, density, blocks),
                        .kernel = kernel,
                        .adapter = adapter,
                        .observations_left = warmup,
                        .point = {.x = memory, .gradient = memory + dim},
                        .version = STALE,
                        .matched = memory + 2 * dim};
  self->view.target.has_gradient |= kernel->type->needs_gradient;
  return &self->move;
}
