/* A metric is a linear map x = A z from whitened coordinates z, in which the target should look
 * like a standard normal. A A' is the inverse mass matrix. A is a diagonal of scales, which carries
 * the units, times a factor without units:
 *
 *   diagonal   the identity
 *   low rank   I + sum of (stretch - 1) u u', over a few orthonormal directions u
 *   dense      a lower triangle
 *
 * Vectors and rows are `width` doubles, as kernel/lanes.h describes. */
#ifndef ERG_KERNEL_METRIC_H
#define ERG_KERNEL_METRIC_H

#include "base/archive.h"
#include "base/arena.h"

typedef enum {
  ERG_METRIC_DIAGONAL,
  ERG_METRIC_LOW_RANK,
  ERG_METRIC_DENSE,
  ERG_METRIC_AUTO /* only as a request */
} erg_metric_kind;

enum { ERG_METRIC_MOST_RANK = 32, ERG_METRIC_MOST_DENSE = 1000 };

typedef struct {
  erg_metric_kind kind;
  size_t dim, width;
  double *scales;
  size_t rank, most_rank;
  double *directions;
  double *stretches; /* 1 from `rank` on */
  double *lower;     /* `width` rows, the identity in the padding; nullptr if it may not be dense */
  double *scratch;
} erg_metric;

/* The identity, with room to become what is requested. */
erg_metric erg_metric_new(erg_arena *arena, size_t dim, erg_metric_kind request);

/* Both came from the same request. */
void erg_metric_copy(const erg_metric *from, erg_metric *to);

/* x += time * A momentum */
void erg_metric_drift(const erg_metric *metric, double time, const double *momentum, double *x);

/* force = A' gradient, the gradient in whitened coordinates. */
void erg_metric_force(const erg_metric *metric, const double *gradient, double *force);

/* Solves A z = displacement. */
void erg_metric_whiten(const erg_metric *metric, const double *displacement, double *z);

/* The `dim` diagonal entries of A A'. */
void erg_metric_variances(const erg_metric *metric, double *variances);

/* The work of one leapfrog step, gradient included, with `rank` directions or a dense factor if
 * that is allowed and less. A clock would make draws irreproducible, so this is a model. */
double erg_metric_step_work(const erg_metric *metric, size_t rank);

/* Drops the factor and keeps the scales. */
void erg_metric_make_diagonal(erg_metric *metric);

/* Turns a diagonal or low-rank metric into the dense one with the same A A'. If rounding forbids
 * that, it stays as it is. */
void erg_metric_make_dense(erg_metric *metric);

void erg_metric_transfer(erg_metric *metric, erg_archive *archive);

#endif
