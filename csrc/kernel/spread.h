/* The size and shape of a kernel's steps: `scale` times a square root of a covariance. */
#ifndef ERG_KERNEL_SPREAD_H
#define ERG_KERNEL_SPREAD_H

#include "base/archive.h"
#include "base/arena.h"

typedef struct {
  size_t dim;
  bool dense;
  double scale;
  double *factor; /* a lower Cholesky factor if dense, else standard deviations */
} erg_spread;

/* The identity. */
erg_spread *erg_spread_new(erg_arena *arena, size_t dim, bool dense);

/* How many numbers `factor` holds. */
static inline size_t erg_spread_size(const erg_spread *spread) {
  return spread->dense ? spread->dim * spread->dim : spread->dim;
}

/* Where `factor` holds entry (i, i). */
static inline size_t erg_spread_diagonal(const erg_spread *spread, size_t i) {
  return spread->dense ? i * spread->dim + i : i;
}

/* Replaces z by origin + scale * factor * z. */
void erg_spread_step(const erg_spread *spread, const double *origin, double *z);

/* Column `axis` of scale * factor. */
void erg_spread_axis(const erg_spread *spread, size_t axis, double *direction);

void erg_spread_transfer(erg_spread *spread, erg_archive *archive);

#endif
