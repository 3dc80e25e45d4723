/* The multivariate normal, Wishart and inverse Wishart families. Matrices are dim x dim, row after
 * row, and a "factor" is a lower Cholesky factor. */
#ifndef ERG_DIST_GAUSSIAN_H
#define ERG_DIST_GAUSSIAN_H

#include <stddef.h>

#include "base/poller.h"
#include "base/stream.h"

/* Whether mirrored entries agree to 1e-8 on the scale of a correlation. */
bool erg_is_symmetric(size_t dim, const double *matrix);

/* The factor of the inverse of `matrix`, which it destroys. Fails as erg_cholesky does. */
bool erg_factor_inverse(size_t dim, double *matrix, double *factor, erg_poller poller);

typedef struct {
  size_t dim;
  double *mean;
  double *factor;         /* of the covariance */
  double log_determinant; /* of the factor */
} erg_mvnormal;

void erg_mvnormal_draw(erg_stream *stream, const erg_mvnormal *normal, double *x);

/* Destroys x. */
double erg_mvnormal_logpdf(const erg_mvnormal *normal, double *x);

typedef struct {
  size_t dim;
  bool inverse;
  double df;
  double *factor; /* of the scale matrix */
  double *work;   /* dim x dim */
  erg_poller poller;
} erg_wishart;

void erg_wishart_draw(erg_stream *stream, const erg_wishart *wishart, double *x);

/* Destroys x. */
double erg_wishart_logpdf(const erg_wishart *wishart, double *x);

#endif
