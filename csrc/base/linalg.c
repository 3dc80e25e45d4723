#include "base/linalg.h"

#include <float.h>
#include <gsl/gsl_eigen.h>
#include <math.h>
#include <string.h>

#include "base/cpu.h"

enum { LANES = 8 };

ERG_INLINED double sum_of_lanes(const double *sums) {
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/* Independent sums, so that the compiler may use vector instructions. */
ERG_INLINED double dot(size_t n, const double *a, const double *b) {
  double total = 0;
  size_t i = 0;
  if (n >= LANES) {
    double sums[LANES] = {};
    for (; i + LANES <= n; i += LANES)
      for (size_t lane = 0; lane < LANES; lane++)
        sums[lane] += a[i + lane] * b[i + lane];
    total = sum_of_lanes(sums);
  }
  for (; i < n; i++)
    total += a[i] * b[i];
  return total;
}

ERG_INLINED void axpy(size_t n, double scale, const double *restrict x, double *restrict y) {
  for (size_t i = 0; i < n; i++)
    y[i] += scale * x[i];
}

ERG_CLONED static double cloned_sum(size_t n, const double *values) {
  double sums[LANES] = {};
  size_t i = 0;
  for (; i + LANES <= n; i += LANES)
    for (size_t lane = 0; lane < LANES; lane++)
      sums[lane] += values[i + lane];
  double total = sum_of_lanes(sums);
  for (; i < n; i++)
    total += values[i];
  return total;
}

double erg_sum(size_t n, const double *values) {
  return cloned_sum(n, values);
}

static inline double larger(double a, double b) {
  return a > b ? a : b;
}

double erg_largest(size_t n, const double *values) {
  double most[LANES];
  for (size_t lane = 0; lane < LANES; lane++)
    most[lane] = -INFINITY;
  size_t i = 0;
  for (; i + LANES <= n; i += LANES)
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++)
      most[lane] = larger(values[i + lane], most[lane]);
  for (; i < n; i++)
    most[0] = larger(values[i], most[0]);
  for (size_t lane = 1; lane < LANES; lane++)
    most[0] = larger(most[lane], most[0]);
  return most[0];
}

ERG_CLONED static double cloned_dot(size_t n, const double *a, const double *b) {
  return dot(n, a, b);
}

double erg_dot(size_t n, const double *a, const double *b) {
  return cloned_dot(n, a, b);
}

enum { ROWS = 4 };

/* Several sums at once, since each step of one must wait for the last. */
ERG_CLONED static void dot_rows(size_t n, const double *rows, const double *x, double *products) {
  double first[LANES] = {}, second[LANES] = {}, third[LANES] = {}, fourth[LANES] = {};
  size_t whole = n - n % LANES;
  for (size_t i = 0; i < whole; i += LANES) {
    for (size_t lane = 0; lane < LANES; lane++) {
      first[lane] += rows[i + lane] * x[i + lane];
      second[lane] += rows[n + i + lane] * x[i + lane];
      third[lane] += rows[2 * n + i + lane] * x[i + lane];
      fourth[lane] += rows[3 * n + i + lane] * x[i + lane];
    }
  }
  double sums[ROWS] = {sum_of_lanes(first), sum_of_lanes(second), sum_of_lanes(third),
                       sum_of_lanes(fourth)};
  for (size_t row = 0; row < ROWS; row++)
    products[row] = sums[row] + dot(n - whole, rows + row * n + whole, x + whole);
}

void erg_dots(size_t n, size_t count, const double *rows, const double *x, double *products) {
  size_t row = 0;
  for (; row + ROWS <= count; row += ROWS)
    dot_rows(n, rows + row * n, x, products + row);
  for (; row < count; row++)
    products[row] = erg_dot(n, rows + row * n, x);
}

ERG_CLONED static void shift_and_scale(size_t n, double *values, double origin, double factor) {
  for (size_t i = 0; i < n; i++)
    values[i] = (values[i] - origin) * factor;
}

void erg_shift_and_scale(size_t n, double *values, double origin, double factor) {
  shift_and_scale(n, values, origin, factor);
}

ERG_CLONED static void cloned_axpy(size_t n, double scale, const double *x, double *y) {
  axpy(n, scale, x, y);
}

void erg_axpy(size_t n, double scale, const double *x, double *y) {
  cloned_axpy(n, scale, x, y);
}

/* Solves for the first `count` unknowns. */
ERG_CLONED static void substitute_forward(size_t n, size_t count, const double *lower, double *x) {
  for (size_t i = 0; i < count; i++)
    x[i] = (x[i] - dot(i, lower + i * n, x)) / lower[i * n + i];
}

bool erg_cholesky(size_t n, double *matrix) {
  return erg_cholesky_polling(n, matrix, (erg_poller){});
}

bool erg_cholesky_polling(size_t n, double *matrix, erg_poller poller) {
  for (size_t i = 0; i < n; i++) {
    erg_poll_per_row(poller, i);
    double *row = matrix + i * n;
    substitute_forward(n, i, matrix, row);
    double pivot = row[i] - erg_dot(i, row, row);
    /* A pivot within rounding of zero means a singular matrix. */
    if (!(pivot > 0 && pivot > 4 * DBL_EPSILON * row[i]))
      return false;
    row[i] = sqrt(pivot);
    memset(row + i + 1, 0, (n - i - 1) * sizeof *row);
  }
  return true;
}

ERG_CLONED static void multiply(size_t n, const double *lower, const double *x, double *out) {
  for (size_t i = n; i-- > 0;)
    out[i] = dot(i + 1, lower + i * n, x);
}

void erg_lower_multiply(size_t n, const double *lower, const double *x, double *out) {
  multiply(n, lower, x, out);
}

ERG_CLONED static void multiply_transpose(size_t n, const double *lower, const double *x,
                                          double *out) {
  for (size_t i = 0; i < n; i++) {
    double weight = x[i];
    out[i] = weight * lower[i * n + i];
    axpy(i, weight, lower + i * n, out);
  }
}

void erg_lower_transpose_multiply(size_t n, const double *lower, const double *x, double *out) {
  multiply_transpose(n, lower, x, out);
}

void erg_lower_solve(size_t n, const double *lower, double *x) {
  substitute_forward(n, n, lower, x);
}

ERG_CLONED static void substitute_backward(size_t n, const double *lower, double *x) {
  for (size_t i = n; i-- > 0;) {
    x[i] /= lower[i * n + i];
    axpy(i, -x[i], lower + i * n, x);
  }
}

void erg_lower_transpose_solve(size_t n, const double *lower, double *x) {
  substitute_backward(n, lower, x);
}

double erg_lower_log_determinant(size_t n, const double *lower) {
  double total = 0;
  for (size_t i = 0; i < n; i++)
    total += log(lower[i * n + i]);
  return total;
}

/* GSL's iteration never ends on NaN, and can stall on overflow or underflow, so it gets entries
 * of at most 1 with the negligible ones set to zero. */
static bool normalise(size_t count, double *entries, int *exponent) {
  double largest = 0;
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(entries[i]))
      return false;
    largest = fmax(largest, fabs(entries[i]));
  }
  frexp(largest, exponent);
  for (size_t i = 0; i < count; i++) {
    double scaled = ldexp(entries[i], -*exponent);
    entries[i] = fabs(scaled) < 1e-100 ? 0 : scaled;
  }
  return true;
}

bool erg_symmetric_eigen(size_t n, double *matrix, double *values, double *vectors, double *work) {
  int exponent = 0;
  if (n == 0)
    return true;
  if (!normalise(n * n, matrix, &exponent))
    return false;
  gsl_matrix_view input = gsl_matrix_view_array(matrix, n, n);
  gsl_matrix_view columns = gsl_matrix_view_array(vectors, n, n);
  gsl_vector_view spectrum = gsl_vector_view_array(values, n);
  gsl_eigen_symmv_workspace workspace = {n, work, work + n, work + 2 * n, work + 3 * n};
  gsl_eigen_symmv(&input.matrix, &spectrum.vector, &columns.matrix, &workspace);
  gsl_eigen_symmv_sort(&spectrum.vector, &columns.matrix, GSL_EIGEN_SORT_VAL_DESC);
  gsl_matrix_transpose(&columns.matrix);
  for (size_t i = 0; i < n; i++)
    values[i] = ldexp(values[i], exponent);
  return true;
}
