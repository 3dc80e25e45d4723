/* Searching a density for peaks that are too narrow for quadrature to notice. */
#ifndef ERG_DIST_PEAKS_H
#define ERG_DIST_PEAKS_H

#include "dist/tabulated.h"

typedef struct {
  double *at;
  size_t count, capacity;
} erg_places;

void erg_add_place(erg_arena *arena, erg_places *places, double x);

/* Adds a point on each hump of the density that the search meets, in no order. */
void erg_find_peaks(erg_arena *arena, const erg_curve *curve, erg_places *peaks);

#endif
