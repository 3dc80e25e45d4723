/* The cdf, sf, quantile or isf of a continuous law as polynomial pieces, for a call on a long
 * array. A piece is made when it is first needed, and is used only if it agrees with the function
 * to about 14 digits. The function itself serves everywhere else. */
#ifndef ERG_DIST_INTERPOLANT_H
#define ERG_DIST_INTERPOLANT_H

#include <stddef.h>

#include "dist/family.h"

/* Each side has pieces for this many doublings of the distance from its anchor. */
enum { ERG_OCTAVES = 14, ERG_OCTAVE_BITS = 4, ERG_SIDE_PIECES = ERG_OCTAVES << ERG_OCTAVE_BITS };

enum { ERG_PIECE_TERMS = 10 };

typedef struct {
  enum { ERG_PIECE_UNTRIED, ERG_PIECE_GOOD, ERG_PIECE_REFUSED } status;
  double least, most; /* the values at its ends */
  double terms[ERG_PIECE_TERMS];
} erg_polynomial;

typedef struct {
  const erg_law *law;
  double (*exact)(const erg_law *law, double x, bool upper);
  bool upper;
  double divide; /* where side 0 ends and side 1 starts */
  double anchor[2], direction[2];
  uint64_t first_key;
  erg_polynomial
      pieces[2 * ERG_SIDE_PIECES + 1]; /* of each side, then a refused one for all else */
} erg_interpolant;

void erg_interpolate_tail(erg_interpolant *self, const erg_law *law, bool upper);

/* Its arguments must be from 0 to 1. */
void erg_interpolate_quantile(erg_interpolant *self, const erg_law *law, bool upper);

void erg_interpolant_apply(erg_interpolant *self, size_t count, const double *x, double *results);

#endif
