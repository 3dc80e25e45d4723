/* One chain's draws: a row per draw, with the sampler's columns, then parameters, then derived
 * values. */
#ifndef ERG_BASE_DRAWS_H
#define ERG_BASE_DRAWS_H

#include <stddef.h>

typedef struct {
  size_t rows;
  size_t columns;
  size_t capacity; /* in rows */
  double *values;  /* row-major */
} erg_draws;

static inline double *erg_draws_row(const erg_draws *draws, size_t row) {
  return draws->values + row * draws->columns;
}

/* Adds a row for the caller to fill. There must be room: `rows < capacity`. */
static inline double *erg_draws_append(erg_draws *draws) {
  return erg_draws_row(draws, draws->rows++);
}

#endif
