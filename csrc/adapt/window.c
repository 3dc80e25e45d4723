#include "adapt/window.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/linalg.h"
#include "kernel/lanes.h"

erg_window erg_window_new(erg_arena *arena, size_t dim, size_t capacity) {
  size_t width = erg_padded(dim), rows = erg_padded(capacity) * width;
  double *block = ERG_NEW(arena, double, 4 * rows + 3 * width);
  return (erg_window){.dim = dim,
                      .width = width,
                      .capacity = capacity,
                      .x = block,
                      .gradients = block + rows,
                      .z = block + 2 * rows,
                      .forces = block + 3 * rows,
                      .mean_x = block + 4 * rows,
                      .mean_gradient = block + 4 * rows + width,
                      .scratch = block + 4 * rows + 2 * width};
}

void erg_window_add(erg_window *window, const double *x, const double *gradient) {
  size_t offset = window->added++ % window->capacity * window->width;
  memcpy(window->x + offset, x, window->dim * sizeof *x);
  memcpy(window->gradients + offset, gradient, window->dim * sizeof *gradient);
}

static size_t stored(const erg_window *window) {
  return window->added < window->capacity ? window->added : window->capacity;
}

static size_t offset_of(const erg_window *window, size_t row) {
  return (window->added - window->count + row) % window->capacity * window->width;
}

static void subtract(size_t width, const double *from, const double *amount, double *rest) {
  for (size_t i = 0; i < width; i += ERG_LANES)
    ERG_AT(rest + i) = ERG_AT(from + i) - ERG_AT(amount + i);
}

/* Averages differences from one row, so that a constant column has exactly that mean. */
static void average(erg_window *window, const double *rows, double *mean) {
  const double *first = rows + offset_of(window, 0);
  memset(mean, 0, window->width * sizeof *mean);
  for (size_t row = 1; row < window->count; row++) {
    subtract(window->width, rows + offset_of(window, row), first, window->scratch);
    erg_axpy(window->width, 1.0 / window->count, window->scratch, mean);
  }
  erg_axpy(window->width, 1, first, mean);
}

void erg_window_select(erg_window *window, size_t count) {
  window->count = count < stored(window) ? count : stored(window);
  average(window, window->x, window->mean_x);
  average(window, window->gradients, window->mean_gradient);
}

void erg_window_whiten(erg_window *window, const erg_metric *metric) {
  size_t width = window->width;
  for (size_t row = 0; row < window->count; row++) {
    size_t offset = offset_of(window, row);
    subtract(width, window->x + offset, window->mean_x, window->scratch);
    erg_metric_whiten(metric, window->scratch, window->z + row * width);
    subtract(width, window->gradients + offset, window->mean_gradient, window->scratch);
    erg_metric_force(metric, window->scratch, window->forces + row * width);
  }
}

double erg_window_misfit(const erg_window *window) {
  size_t size = window->count * window->width;
  double agreement = -erg_dot(size, window->z, window->forces);
  double spread = sqrt(erg_dot(size, window->z, window->z)) *
                  sqrt(erg_dot(size, window->forces, window->forces));
  return agreement > 0 ? spread / agreement : INFINITY;
}

void erg_window_transfer(erg_window *window, erg_archive *archive) {
  erg_archive_count(archive, &window->added, SIZE_MAX / 2);
  erg_archive_doubles(archive, window->x, stored(window) * window->width);
  erg_archive_doubles(archive, window->gradients, stored(window) * window->width);
}
