#include "graph/run/gaussian.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "base/special.h"

double erg_gaussian_forward(size_t dim, const double *arguments, double *work) {
  double *lower = work;
  double *whitened = lower + dim * dim;
  const double *row = arguments + dim;
  for (size_t i = 0; i < dim; i++) {
    memcpy(lower + i * dim, row, (i + 1) * sizeof *row);
    row += i + 1;
  }
  if (!erg_cholesky(dim, lower))
    return NAN;
  memcpy(whitened, arguments, dim * sizeof *arguments);
  erg_lower_solve(dim, lower, whitened);
  return -0.5 * erg_dot(dim, whitened, whitened) - erg_lower_log_determinant(dim, lower) -
         (double)dim * ERG_LOG_SQRT_2PI;
}

/* Row j of `columns` becomes column j of the inverse, from the diagonal down. */
static void invert_by_columns(size_t dim, const double *lower, double *columns) {
  for (size_t i = 0; i < dim; i++) {
    const double *row = lower + i * dim;
    double reciprocal = 1 / row[i];
    for (size_t j = 0; j < i; j++)
      columns[j * dim + i] = -reciprocal * erg_dot(i - j, row + j, columns + j * dim + j);
    columns[i * dim + i] = reciprocal;
  }
}

/* With K the covariance and a = K^-1 r, the slopes are -a in r and (a a' - K^-1) / 2 in K. An
 * entry below the diagonal stands for two of K's. */
void erg_gaussian_backward(size_t dim, double adjoint, double *work, double *adjoints) {
  const double *lower = work;
  double *solved = work + dim * dim;
  double *columns = solved + dim;
  erg_lower_transpose_solve(dim, lower, solved);
  erg_axpy(dim, -adjoint, solved, adjoints);
  invert_by_columns(dim, lower, columns);
  double *entry = adjoints + dim;
  for (size_t i = 0; i < dim; i++) {
    for (size_t j = 0; j <= i; j++) {
      double precision = erg_dot(dim - i, columns + i * dim + i, columns + j * dim + i);
      *entry++ += (i == j ? 0.5 : 1) * adjoint * (solved[i] * solved[j] - precision);
    }
  }
}
