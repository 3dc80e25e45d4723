#include "kernel/metric.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/linalg.h"
#include "kernel/lanes.h"

/* Past this size a dense metric costs more than it is likely to save. */
enum { MOST_DENSE_UNASKED = 400 };

erg_metric erg_metric_new(erg_arena *arena, size_t dim, erg_metric_kind request) {
  size_t width = erg_padded(dim);
  erg_metric metric = {.kind = ERG_METRIC_DIAGONAL, .dim = dim, .width = width};
  if (request != ERG_METRIC_DIAGONAL)
    metric.most_rank = dim < ERG_METRIC_MOST_RANK ? dim : ERG_METRIC_MOST_RANK;
  if (request == ERG_METRIC_DENSE || (request == ERG_METRIC_AUTO && dim <= MOST_DENSE_UNASKED))
    metric.lower = ERG_NEW(arena, double, (width * width));
  metric.scales = ERG_NEW(arena, double, width);
  metric.scratch = ERG_NEW(arena, double, width);
  metric.directions = ERG_NEW(arena, double, erg_padded(metric.most_rank) * width);
  metric.stretches = ERG_NEW(arena, double, ERG_METRIC_MOST_RANK);
  for (size_t i = 0; i < width; i++)
    metric.scales[i] = 1;
  erg_metric_make_diagonal(&metric);
  return metric;
}

void erg_metric_copy(const erg_metric *from, erg_metric *to) {
  size_t row = from->width * sizeof(double);
  to->kind = from->kind;
  to->rank = from->rank;
  memcpy(to->scales, from->scales, row);
  memcpy(to->stretches, from->stretches, ERG_METRIC_MOST_RANK * sizeof(double));
  memcpy(to->directions, from->directions, from->rank * row);
  if (from->kind == ERG_METRIC_DENSE)
    memcpy(to->lower, from->lower, from->width * row);
}

/* The directions are orthogonal, so stretching along some leaves the others' products alone. */
ERG_INLINED void stretch(const erg_metric *metric, double *vector) {
  size_t width = metric->width;
  for (size_t k = 0; k < metric->rank; k += ERG_LANES) {
    const double *rows = metric->directions + k * width;
    erg_lanes along;
    erg_four_dots(rows, width, width, vector, (double *)&along);
    along *= ERG_AT(metric->stretches + k) - 1;
    erg_add_four_rows(rows, width, width, (double *)&along, vector);
  }
}

ERG_CLONED static void drift(const erg_metric *metric, double time, const double *momentum,
                             double *x) {
  size_t width = metric->width;
  const double *velocity = metric->kind == ERG_METRIC_DIAGONAL ? momentum : metric->scratch;
  if (metric->kind == ERG_METRIC_DENSE) {
    for (size_t i = 0; i < width; i += ERG_LANES)
      erg_four_dots(metric->lower + i * width, width, i + ERG_LANES, momentum, metric->scratch + i);
  } else if (metric->kind == ERG_METRIC_LOW_RANK) {
    erg_lanes_copy(width, momentum, metric->scratch);
    stretch(metric, metric->scratch);
  }
  for (size_t i = 0; i < width; i += ERG_LANES)
    ERG_AT(x + i) += time * ERG_AT(metric->scales + i) * ERG_AT(velocity + i);
}

void erg_metric_drift(const erg_metric *metric, double time, const double *momentum, double *x) {
  drift(metric, time, momentum, x);
}

ERG_CLONED static void pull(const erg_metric *metric, const double *gradient, double *force) {
  size_t width = metric->width;
  if (metric->kind == ERG_METRIC_DENSE) {
    for (size_t i = 0; i < width; i += ERG_LANES) {
      erg_lanes scaled = ERG_AT(metric->scales + i) * ERG_AT(gradient + i);
      ERG_AT(force + i) = (erg_lanes){};
      erg_add_four_rows(metric->lower + i * width, width, i + ERG_LANES, (double *)&scaled, force);
    }
    return;
  }
  for (size_t i = 0; i < width; i += ERG_LANES)
    ERG_AT(force + i) = ERG_AT(metric->scales + i) * ERG_AT(gradient + i);
  if (metric->kind == ERG_METRIC_LOW_RANK)
    stretch(metric, force);
}

void erg_metric_force(const erg_metric *metric, const double *gradient, double *force) {
  pull(metric, gradient, force);
}

void erg_metric_whiten(const erg_metric *metric, const double *displacement, double *z) {
  size_t width = metric->width;
  for (size_t i = 0; i < width; i++)
    z[i] = displacement[i] / metric->scales[i];
  if (metric->kind == ERG_METRIC_DENSE)
    erg_lower_solve(width, metric->lower, z);
  for (size_t k = 0; k < metric->rank; k++) {
    const double *direction = metric->directions + k * width;
    erg_axpy(width, (1 / metric->stretches[k] - 1) * erg_dot(width, direction, z), direction, z);
  }
}

static double added_variance(const erg_metric *metric, size_t k) {
  return metric->stretches[k] * metric->stretches[k] - 1;
}

void erg_metric_variances(const erg_metric *metric, double *variances) {
  size_t width = metric->width;
  for (size_t i = 0; i < metric->dim; i++) {
    double variance = 1;
    if (metric->kind == ERG_METRIC_DENSE)
      variance = erg_dot(i + 1, metric->lower + i * width, metric->lower + i * width);
    for (size_t k = 0; k < metric->rank; k++) {
      double entry = metric->directions[k * width + i];
      variance += added_variance(metric, k) * entry * entry;
    }
    variances[i] = variance * metric->scales[i] * metric->scales[i];
  }
}

/* In multiply-adds. A model usually has some tens of operations for each of its parameters, and
 * each costs several times what one of a matrix product does. */
double erg_metric_step_work(const erg_metric *metric, size_t rank) {
  double width = (double)metric->width, low_rank = 4.0 * erg_padded(rank) * width;
  return 2000 + 200 * width + (metric->lower ? fmin(low_rank, width * width) : low_rank);
}

void erg_metric_make_diagonal(erg_metric *metric) {
  metric->kind = ERG_METRIC_DIAGONAL;
  metric->rank = 0;
  for (size_t k = 0; k < ERG_METRIC_MOST_RANK; k++)
    metric->stretches[k] = 1;
}

void erg_metric_make_dense(erg_metric *metric) {
  size_t width = metric->width;
  memset(metric->lower, 0, width * width * sizeof(double));
  for (size_t i = 0; i < width; i++) {
    double *row = metric->lower + i * width;
    row[i] = 1;
    for (size_t k = 0; k < metric->rank; k++) {
      const double *direction = metric->directions + k * width;
      erg_axpy(i + 1, added_variance(metric, k) * direction[i], direction, row);
    }
  }
  if (erg_cholesky(width, metric->lower)) {
    erg_metric_make_diagonal(metric);
    metric->kind = ERG_METRIC_DENSE;
  }
}

void erg_metric_transfer(erg_metric *metric, erg_archive *archive) {
  size_t kind = metric->kind;
  erg_archive_count(archive, &kind, metric->lower ? ERG_METRIC_DENSE : ERG_METRIC_LOW_RANK);
  metric->kind = (erg_metric_kind)kind;
  erg_archive_count(archive, &metric->rank, metric->most_rank);
  erg_archive_doubles(archive, metric->scales, metric->dim);
  erg_archive_doubles(archive, metric->stretches, ERG_METRIC_MOST_RANK);
  erg_archive_doubles(archive, metric->directions, metric->rank * metric->width);
  if (metric->kind == ERG_METRIC_DENSE)
    erg_archive_doubles(archive, metric->lower, metric->width * metric->width);
}
