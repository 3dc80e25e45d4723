#include "dist/gaussian.h"

#include <string.h>

#include "base/linalg.h"
#include "base/special.h"
#include "dist/families.h"

bool erg_is_symmetric(size_t dim, const double *matrix) {
  for (size_t i = 0; i < dim; i++) {
    for (size_t j = 0; j < i; j++) {
      double gap = fabs(matrix[i * dim + j] - matrix[j * dim + i]);
      if (gap != 0 &&
          !(gap <= 1e-8 * sqrt(fabs(matrix[i * dim + i])) * sqrt(fabs(matrix[j * dim + j]))))
        return false;
    }
  }
  return true;
}

static void reverse(size_t count, double *values) {
  for (size_t i = 0; i < count / 2; i++) {
    double kept = values[i];
    values[i] = values[count - 1 - i];
    values[count - 1 - i] = kept;
  }
}

/* erg_lower_solve for an x that is 0 before item `first`, which saves most of the work. */
static void solve_from(size_t first, size_t dim, const double *lower, double *x) {
  for (size_t i = first; i < dim; i++)
    x[i] = (x[i] - erg_dot(i - first, lower + i * dim + first, x + first)) / lower[i * dim + i];
}

/* With the variables in reverse order, the inverse transpose of a factor is lower triangular. */
bool erg_factor_inverse(size_t dim, double *matrix, double *factor, erg_poller poller) {
  reverse(dim * dim, matrix);
  if (!erg_cholesky_polling(dim, matrix, poller))
    return false;
  memset(factor, 0, dim * dim * sizeof *factor);
  for (size_t i = 0; i < dim; i++) {
    erg_poll_per_row(poller, dim);
    factor[i * dim + i] = 1;
    solve_from(i, dim, matrix, factor + i * dim);
  }
  reverse(dim * dim, factor);
  return true;
}

void erg_mvnormal_draw(erg_stream *stream, const erg_mvnormal *normal, double *x) {
  erg_stream_normals(stream, normal->dim, x);
  erg_lower_multiply(normal->dim, normal->factor, x, x);
  erg_axpy(normal->dim, 1, normal->mean, x);
}

static bool has_nan(size_t count, const double *values) {
  for (size_t i = 0; i < count; i++)
    if (isnan(values[i]))
      return true;
  return false;
}

double erg_mvnormal_logpdf(const erg_mvnormal *normal, double *x) {
  size_t dim = normal->dim;
  if (has_nan(dim, x))
    return NAN;
  erg_axpy(dim, -1, normal->mean, x);
  erg_lower_solve(dim, normal->factor, x);
  double distance = erg_dot(dim, x, x);
  if (isnan(distance)) /* infinities met */
    distance = INFINITY;
  return -0.5 * distance - normal->log_determinant - (double)dim * ERG_LOG_SQRT_2PI;
}

static double draw_chi(erg_stream *stream, double df) {
  return M_SQRT2 * exp(erg_draw_log_gamma(stream, erg_half(df), 0.5));
}

/* Fills `lower` with a triangle T such that T'T is Wishart(df, I): Bartlett's decomposition, with
 * the variables in reverse order. */
static void draw_bartlett(erg_stream *stream, size_t dim, double df, double *lower) {
  memset(lower, 0, dim * dim * sizeof *lower);
  for (size_t i = 0; i < dim; i++) {
    erg_stream_normals(stream, i, lower + i * dim);
    lower[i * dim + i] = draw_chi(stream, df - (double)(dim - 1 - i));
  }
}

/* The draw is R R', where R is L T', or for the inverse family L T^-1. */
void erg_wishart_draw(erg_stream *stream, const erg_wishart *wishart, double *x) {
  size_t dim = wishart->dim;
  double *root = memcpy(wishart->work, wishart->factor, dim * dim * sizeof *x);
  draw_bartlett(stream, dim, wishart->df, x);
  for (size_t i = 0; i < dim; i++) {
    erg_poll_per_row(wishart->poller, dim);
    if (wishart->inverse)
      erg_lower_transpose_solve(dim, x, root + i * dim);
    else
      erg_lower_multiply(dim, x, root + i * dim, root + i * dim);
  }
  for (size_t i = 0; i < dim; i++) {
    erg_poll_per_row(wishart->poller, dim);
    erg_dots(dim, i + 1, root, root + i * dim, x + i * dim);
    for (size_t j = 0; j < i; j++)
      x[j * dim + i] = x[i * dim + j];
  }
}

/* The density of Bartlett's triangle A^-1 B, where A and B are the factors of the scale and of x,
 * or the other way round for the inverse family. In this form no large terms cancel. */
double erg_wishart_logpdf(const erg_wishart *wishart, double *x) {
  size_t dim = wishart->dim;
  if (has_nan(dim * dim, x))
    return NAN;
  if (!erg_is_symmetric(dim, x) || !erg_cholesky_polling(dim, x, wishart->poller))
    return -INFINITY;
  const double *divisor = wishart->inverse ? x : wishart->factor;
  const double *dividend = wishart->inverse ? wishart->factor : x;
  double *column = wishart->work;
  double total = -(double)(dim + 1) * erg_lower_log_determinant(dim, x);
  for (size_t j = 0; j < dim; j++) {
    erg_poll_per_row(wishart->poller, dim);
    for (size_t i = 0; i < dim; i++)
      column[i] = dividend[i * dim + j];
    solve_from(j, dim, divisor, column);
    size_t below = dim - 1 - j;
    erg_gamma_shape shape = erg_gamma_shape_of(erg_half(wishart->df - (double)j));
    erg_magnitude pivot = erg_product_of(0.5 * column[j], column[j]);
    total += erg_gamma_log_front(shape, pivot) + (double)j * log(column[j]);
    total -=
        0.5 * erg_dot(below, column + j + 1, column + j + 1) + (double)below * ERG_LOG_SQRT_2PI;
  }
  return isnan(total) ? -INFINITY : total; /* infinities met */
}
