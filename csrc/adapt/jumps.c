#include "adapt/jumps.h"

#include <math.h>
#include <stdint.h>

enum { VECTORS = 4 };

erg_jumps erg_jumps_new(erg_arena *arena, size_t dim) {
  double *block = ERG_NEW(arena, double, (VECTORS * dim));
  return (erg_jumps){.dim = dim,
                     .last = block,
                     .mean = block + dim,
                     .squares = block + 2 * dim,
                     .jumps = block + 3 * dim};
}

void erg_jumps_add(erg_jumps *jumps, const double *x) {
  double share = 1.0 / ++jumps->count;
  for (size_t i = 0; i < jumps->dim; i++) {
    double jump = jumps->count > 1 ? x[i] - jumps->last[i] : 0, offset = x[i] - jumps->mean[i];
    jumps->jumps[i] += jump * jump;
    jumps->mean[i] += share * offset;
    jumps->squares[i] += offset * (x[i] - jumps->mean[i]);
    jumps->last[i] = x[i];
  }
}

double erg_jumps_correlation(const erg_jumps *jumps) {
  double largest = -1;
  for (size_t i = 0; i < jumps->dim; i++)
    largest = fmax(largest, 1 - jumps->jumps[i] / (2 * jumps->squares[i]));
  return largest;
}

void erg_jumps_transfer(erg_jumps *jumps, erg_archive *archive) {
  erg_archive_count(archive, &jumps->count, SIZE_MAX / 2);
  erg_archive_doubles(archive, jumps->last, VECTORS * jumps->dim);
}
