/* How far a chain's steps carry it, as a share of its spread. */
#ifndef ERG_ADAPT_JUMPS_H
#define ERG_ADAPT_JUMPS_H

#include "base/archive.h"
#include "base/arena.h"

typedef struct {
  size_t dim, count;
  double *last, *mean;
  double *squares, *jumps; /* sums of squares: about the mean, and from one draw to the next */
} erg_jumps;

erg_jumps erg_jumps_new(erg_arena *arena, size_t dim);

void erg_jumps_add(erg_jumps *jumps, const double *x);

/* The largest autocorrelation at lag 1 of any coordinate, or -1 if none has moved. */
double erg_jumps_correlation(const erg_jumps *jumps);

void erg_jumps_transfer(erg_jumps *jumps, erg_archive *archive);

#endif
