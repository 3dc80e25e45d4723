#include "adapt/hessian.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

/* As a share of each scale. */
constexpr double DIFFERENCE_STEP = 1e-4;

struct erg_hessian {
  double *matrix; /* scaled, with rows and columns in reverse order */
  double *x, *gradient, *moved_gradient;
};

erg_hessian *erg_hessian_new(erg_arena *arena, size_t dim) {
  erg_hessian *hessian = ERG_NEW(arena, erg_hessian, 1);
  double *block = ERG_NEW(arena, double, (dim + 3) * dim);
  *hessian = (erg_hessian){block + 3 * dim, block, block + dim, block + 2 * dim};
  return hessian;
}

static bool measure(erg_hessian *hessian, erg_target *target, const double *x,
                    const double *scales) {
  size_t dim = target->dim;
  memcpy(hessian->x, x, dim * sizeof *x);
  if (!isfinite(target->eval(target, hessian->x, hessian->gradient)))
    return false;
  for (size_t i = 0; i < dim; i++) {
    hessian->x[i] += DIFFERENCE_STEP * scales[i];
    double step = (hessian->x[i] - x[i]) / scales[i];
    if (!isfinite(target->eval(target, hessian->x, hessian->moved_gradient)))
      return false;
    hessian->x[i] = x[i];
    double *row = hessian->matrix + (dim - 1 - i) * dim;
    for (size_t j = i; j < dim; j++)
      row[dim - 1 - j] = (hessian->gradient[j] - hessian->moved_gradient[j]) * scales[j] / step;
  }
  return true;
}

/* With the reversed Hessian K K', the factor wanted is the reversal of K^-T, a lower triangle. */
bool erg_fit_hessian(erg_hessian *hessian, erg_target *target, const double *x,
                     erg_metric *metric) {
  size_t dim = metric->dim, width = metric->width;
  if (!measure(hessian, target, x, metric->scales) || !erg_cholesky(dim, hessian->matrix))
    return false;
  erg_metric_make_diagonal(metric);
  erg_metric_make_dense(metric);
  double *column = hessian->x;
  for (size_t j = 0; j < dim; j++) {
    memset(column, 0, dim * sizeof *column);
    column[dim - 1 - j] = 1;
    erg_lower_transpose_solve(dim, hessian->matrix, column);
    for (size_t i = j; i < dim; i++)
      metric->lower[i * width + j] = column[dim - 1 - i];
  }
  return true;
}

double erg_log_volume(erg_hessian *hessian, erg_target *target, const double *x,
                      const double *scales) {
  size_t dim = target->dim;
  if (!measure(hessian, target, x, scales) || !erg_cholesky(dim, hessian->matrix))
    return NAN;
  return -erg_lower_log_determinant(dim, hessian->matrix);
}
