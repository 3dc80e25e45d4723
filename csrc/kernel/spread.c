#include "kernel/spread.h"

#include <string.h>

#include "base/linalg.h"

erg_spread *erg_spread_new(erg_arena *arena, size_t dim, bool dense) {
  erg_spread *spread = ERG_NEW(arena, erg_spread, 1);
  *spread = (erg_spread){.dim = dim, .dense = dense, .scale = 1};
  spread->factor = ERG_NEW(arena, double, erg_spread_size(spread));
  for (size_t i = 0; i < dim; i++)
    spread->factor[erg_spread_diagonal(spread, i)] = 1;
  return spread;
}

void erg_spread_step(const erg_spread *spread, const double *origin, double *z) {
  if (spread->dense)
    erg_lower_multiply(spread->dim, spread->factor, z, z);
  for (size_t i = 0; i < spread->dim; i++)
    z[i] = origin[i] + spread->scale * (spread->dense ? z[i] : spread->factor[i] * z[i]);
}

void erg_spread_axis(const erg_spread *spread, size_t axis, double *direction) {
  memset(direction, 0, spread->dim * sizeof *direction);
  direction[axis] = spread->scale * spread->factor[erg_spread_diagonal(spread, axis)];
  for (size_t i = axis + 1; spread->dense && i < spread->dim; i++)
    direction[i] = spread->scale * spread->factor[i * spread->dim + axis];
}

void erg_spread_transfer(erg_spread *spread, erg_archive *archive) {
  erg_archive_doubles(archive, &spread->scale, 1);
  erg_archive_doubles(archive, spread->factor, erg_spread_size(spread));
}
