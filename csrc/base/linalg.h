/* Small dense linear algebra. Matrices are n x n doubles, row after row. Nothing allocates. */
#ifndef ERG_BASE_LINALG_H
#define ERG_BASE_LINALG_H

#include <stddef.h>

#include "base/poller.h"

double erg_sum(size_t n, const double *values);
double erg_dot(size_t n, const double *a, const double *b);

/* The products of x with each of `count` rows of n numbers. */
void erg_dots(size_t n, size_t count, const double *rows, const double *x, double *products);

/* Replaces each value by (value - origin) * factor. */
void erg_shift_and_scale(size_t n, double *values, double origin, double factor);

/* Ignores NaN, and is -infinity if nothing else is there. */
double erg_largest(size_t n, const double *values);

/* y += scale * x. They must not overlap. */
void erg_axpy(size_t n, double scale, const double *x, double *y);

/* Replaces a symmetric matrix, of which only the lower triangle is read, by its lower Cholesky
 * factor, with zeros above. Returns false, leaving rubbish, unless it is finite and positive
 * definite. Rescaling a variable never changes the answer. */
bool erg_cholesky(size_t n, double *matrix);
bool erg_cholesky_polling(size_t n, double *matrix, erg_poller poller);

/* out = L x, and out = L' x. `out` may be `x`. */
void erg_lower_multiply(size_t n, const double *lower, const double *x, double *out);
void erg_lower_transpose_multiply(size_t n, const double *lower, const double *x, double *out);

/* Replace x by the solution y of L y = x, and of L' y = x. */
void erg_lower_solve(size_t n, const double *lower, double *x);
void erg_lower_transpose_solve(size_t n, const double *lower, double *x);

/* The log determinant of L, which is half that of L L'. */
double erg_lower_log_determinant(size_t n, const double *lower);

#define ERG_EIGEN_WORK(n) (4 * (n))

/* Eigenvalues, largest first, and in row i of `vectors` the unit eigenvector of values[i].
 * Destroys `matrix`. `work` holds ERG_EIGEN_WORK(n) doubles. Returns false on non-finite input. */
bool erg_symmetric_eigen(size_t n, double *matrix, double *values, double *vectors, double *work);

#endif
