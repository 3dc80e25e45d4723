/* Within a subspace, with A and B the scatter matrices of draws and forces, the best covariance S
 * solves S B S = A. The subspace is everything where that is small, and otherwise the leading
 * principal components of z + force, which vanishes along directions that need no stretch. */
#include "adapt/fisher.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/linalg.h"
#include "kernel/lanes.h"

enum { POWER_ITERATIONS = 2, DRAWS_PER_DIRECTION = 3 };

struct erg_stretcher {
  size_t size;                 /* of the subspace */
  double *basis, *next_basis;  /* `size` orthonormal rows of the metric's width */
  double *draws, *forces;      /* A and B */
  double *product, *transform; /* more size x size matrices */
  double *vectors, *variances; /* the eigenvectors and eigenvalues of S */
  double *work;
  double agreement; /* minus the sum of z . force */
};

void erg_fit_scales(erg_window *window, double most_excess, erg_metric *metric) {
  erg_window_whiten(window, metric);
  for (size_t i = 0; i < window->width; i += ERG_LANES) {
    erg_lanes draws = {}, forces = {};
    for (size_t at = i; at < window->count * window->width; at += window->width) {
      draws += ERG_AT(window->z + at) * ERG_AT(window->z + at);
      forces += ERG_AT(window->forces + at) * ERG_AT(window->forces + at);
    }
    for (size_t lane = 0; lane < ERG_LANES; lane++) {
      double most = most_excess * draws[lane] / window->count;
      double scale = metric->scales[i + lane] * sqrt(fmin(sqrt(draws[lane] / forces[lane]), most));
      if (isnormal(scale))
        metric->scales[i + lane] = scale;
    }
  }
}

erg_stretcher *erg_stretcher_new(erg_arena *arena, const erg_metric *metric) {
  size_t most = erg_padded(metric->most_rank), rows = most * metric->width, square = most * most;
  double *block = ERG_NEW(arena, double, 2 * rows + 5 * square + most + ERG_EIGEN_WORK(most));
  double *squares = block + 2 * rows;
  erg_stretcher *stretcher = ERG_NEW(arena, erg_stretcher, 1);
  *stretcher = (erg_stretcher){.basis = block,
                               .next_basis = block + rows,
                               .draws = squares,
                               .forces = squares + square,
                               .product = squares + 2 * square,
                               .transform = squares + 3 * square,
                               .vectors = squares + 4 * square,
                               .variances = squares + 5 * square,
                               .work = squares + 5 * square + most};
  return stretcher;
}

/* Gram-Schmidt, twice over for accuracy. A row with nothing new in it becomes a random one. */
static void orthonormalise(size_t size, const erg_window *window, double *rows,
                           erg_stream *stream) {
  size_t width = window->width;
  for (size_t k = 0; k < size;) {
    double *row = rows + k * width, before = erg_dot(width, row, row);
    for (size_t j = 0; j < 2 * k; j++)
      erg_axpy(width, -erg_dot(width, row, rows + j % k * width), rows + j % k * width, row);
    double after = erg_dot(width, row, row);
    if (isnormal(after) && after > 1e-24 * before) {
      double shrink = 1 / sqrt(after);
      for (size_t i = 0; i < width; i++)
        row[i] *= shrink;
      k++;
    } else {
      for (size_t i = 0; i < width; i++)
        row[i] = i < window->dim ? erg_stream_uniform(stream) - 0.5 : 0;
    }
  }
}

/* next_basis = basis R'R, where the rows of R are z + force. */
ERG_CLONED static void multiply_by_residuals(erg_stretcher *stretcher, erg_window *window) {
  size_t width = window->width;
  double *residual = window->scratch;
  memset(stretcher->next_basis, 0, stretcher->size * width * sizeof(double));
  for (size_t at = 0; at < window->count * width; at += width) {
    for (size_t i = 0; i < width; i += ERG_LANES)
      ERG_AT(residual + i) = ERG_AT(window->z + at + i) + ERG_AT(window->forces + at + i);
    for (size_t k = 0; k < stretcher->size; k += ERG_LANES)
      erg_four_dots(stretcher->basis + k * width, width, width, residual, stretcher->work + k);
    for (size_t k = 0; k < stretcher->size; k++)
      erg_axpy(width, stretcher->work[k], residual, stretcher->next_basis + k * width);
  }
}

static void choose_subspace(erg_stretcher *stretcher, erg_window *window, size_t most_rank,
                            erg_stream *stream) {
  size_t width = window->width, supported = window->count / DRAWS_PER_DIRECTION;
  stretcher->size = supported < most_rank ? supported : most_rank;
  memset(stretcher->basis, 0, stretcher->size * width * sizeof(double));
  if (stretcher->size == window->dim) {
    for (size_t k = 0; k < stretcher->size; k++)
      stretcher->basis[k * width + k] = 1;
    return;
  }
  orthonormalise(stretcher->size, window, stretcher->basis, stream);
  for (int iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
    multiply_by_residuals(stretcher, window);
    memcpy(stretcher->basis, stretcher->next_basis, stretcher->size * width * sizeof(double));
    orthonormalise(stretcher->size, window, stretcher->basis, stream);
  }
}

ERG_CLONED static void gather_scatter(erg_stretcher *stretcher, const erg_window *window) {
  size_t size = stretcher->size, width = window->width;
  double *z = stretcher->work, *force = z + erg_padded(size);
  memset(stretcher->draws, 0, size * size * sizeof(double));
  memset(stretcher->forces, 0, size * size * sizeof(double));
  stretcher->agreement = 0;
  for (size_t at = 0; at < window->count * width; at += width) {
    for (size_t k = 0; k < size; k += ERG_LANES) {
      erg_four_dots(stretcher->basis + k * width, width, width, window->z + at, z + k);
      erg_four_dots(stretcher->basis + k * width, width, width, window->forces + at, force + k);
    }
    for (size_t k = 0; k < size; k++) {
      stretcher->agreement -= z[k] * force[k];
      for (size_t j = 0; j < size; j++) {
        stretcher->draws[k * size + j] += z[k] * z[j];
        stretcher->forces[k * size + j] += force[k] * force[j];
      }
    }
  }
}

/* product = L' A L, with B = L L' and L left in `forces`. */
static bool sandwich(erg_stretcher *stretcher) {
  size_t size = stretcher->size;
  double *lower = stretcher->forces, *half = stretcher->transform;
  for (size_t k = 0; k < size; k++)
    lower[k * size + k] += 1e-13 * (lower[k * size + k] + stretcher->draws[k * size + k]);
  if (!erg_cholesky(size, lower))
    return false;
  for (size_t k = 0; k < size; k++)
    erg_lower_transpose_multiply(size, lower, stretcher->draws + k * size, half + k * size);
  for (size_t k = 0; k < size; k++) {
    double *row = stretcher->product + k * size;
    for (size_t j = 0; j < size; j++)
      row[j] = half[j * size + k];
    erg_lower_transpose_multiply(size, lower, row, row);
  }
  return true;
}

/* S = L^-T (L' A L)^(1/2) L^-1. Returns the correlation that is left between z and -force, or NaN
 * if there is no solution. */
static double solve(erg_stretcher *stretcher) {
  size_t size = stretcher->size;
  double *values = stretcher->variances, *solution = stretcher->product, spread = 0;
  if (!sandwich(stretcher) ||
      !erg_symmetric_eigen(size, stretcher->product, values, stretcher->vectors, stretcher->work))
    return NAN;
  memset(solution, 0, size * size * sizeof(double));
  for (size_t k = 0; k < size; k++) {
    double root = sqrt(fmax(values[k], 1e-15 * values[0])), *vector = stretcher->vectors + k * size;
    spread += root;
    erg_lower_transpose_solve(size, stretcher->forces, vector);
    for (size_t j = 0; j < size; j++)
      erg_axpy(size, root * vector[j], vector, solution + j * size);
  }
  if (!erg_symmetric_eigen(size, solution, values, stretcher->vectors, stretcher->work))
    return NAN;
  return stretcher->agreement / spread;
}

static void limit_variances(erg_stretcher *stretcher, double most_per_scatter) {
  size_t size = stretcher->size;
  for (size_t k = 0; k < size; k++) {
    const double *vector = stretcher->vectors + k * size;
    double scatter = 0;
    for (size_t j = 0; j < size; j++)
      scatter += vector[j] * erg_dot(size, stretcher->draws + j * size, vector);
    double variance = fmin(stretcher->variances[k], most_per_scatter * scatter);
    stretcher->variances[k] = isnormal(variance) && variance > 0 ? variance : 1;
  }
}

/* Orders the directions by how far their variances are from 1, and counts those beyond `noise`. */
static size_t rank_directions(const erg_stretcher *stretcher, double noise, size_t *order) {
  double distances[ERG_METRIC_MOST_RANK];
  size_t count = 0;
  for (size_t k = 0; k < stretcher->size; k++) {
    double distance = fabs(log(stretcher->variances[k]));
    if (distance <= noise)
      continue;
    size_t place = count++;
    for (; place > 0 && distances[place - 1] < distance; place--) {
      distances[place] = distances[place - 1];
      order[place] = order[place - 1];
    }
    distances[place] = distance;
    order[place] = k;
  }
  return count;
}

/* A trajectory lasts as long as the widest direction left unstretched needs, and its steps shrink
 * with the fourth root of the sum of squared curvatures. */
static size_t best_rank(const erg_stretcher *stretcher, const erg_metric *metric,
                        const size_t *order, size_t count) {
  double widest = 1, stiffness = (double)metric->dim, least_work = INFINITY;
  size_t best = count;
  for (size_t rank = count + 1; rank-- > 0;) {
    if (rank < count) {
      double variance = stretcher->variances[order[rank]];
      widest = fmax(widest, variance);
      stiffness += fmax(1 / (variance * variance) - 1, 0);
    }
    double work = sqrt(widest * sqrt(stiffness)) * erg_metric_step_work(metric, rank);
    if (work < least_work) {
      least_work = work;
      best = rank;
    }
  }
  return best;
}

static void set_directions(const erg_stretcher *stretcher, const size_t *order, size_t rank,
                           erg_metric *metric) {
  size_t size = stretcher->size, width = metric->width;
  memset(metric->directions, 0, rank * width * sizeof(double));
  for (size_t k = 0; k < rank; k++) {
    metric->stretches[k] = sqrt(stretcher->variances[order[k]]);
    for (size_t j = 0; j < size; j++)
      erg_axpy(width, stretcher->vectors[order[k] * size + j], stretcher->basis + j * width,
               metric->directions + k * width);
  }
  metric->rank = rank;
  metric->kind = rank > 0 ? ERG_METRIC_LOW_RANK : ERG_METRIC_DIAGONAL;
}

bool erg_fit_stretches(erg_stretcher *stretcher, erg_window *window, double most_excess,
                       erg_stream *stream, erg_metric *metric) {
  erg_metric_make_diagonal(metric);
  erg_window_whiten(window, metric);
  choose_subspace(stretcher, window, metric->most_rank, stream);
  gather_scatter(stretcher, window);
  double correlation = solve(stretcher);
  if (isnan(correlation))
    return false;
  limit_variances(stretcher, most_excess / window->count);

  /* Only the part of the forces that no metric explains makes the estimate noisy. */
  double unexplained = fmax(1 - correlation * correlation, 0);
  double noise = 0.05 + 2 * sqrt(unexplained * stretcher->size / window->count);
  size_t order[ERG_METRIC_MOST_RANK];
  size_t count = rank_directions(stretcher, noise, order);
  set_directions(stretcher, order, best_rank(stretcher, metric, order, count), metric);
  return stretcher->size == window->dim;
}
