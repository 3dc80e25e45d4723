/* The inverse cdf of any density or cdf on an interval, as a table of polynomial pieces. */
#ifndef ERG_DIST_TABULATED_H
#define ERG_DIST_TABULATED_H

#include "base/arena.h"

typedef struct {
  /* A density, which is never asked for at lo or hi, or a cdf. Finite; in any units. */
  double (*at)(void *subject, double x);
  void *subject;
  bool cumulative;
  double lo, hi;       /* finite, and lo < hi */
  const double *peaks; /* finite places where the density is known to be high */
  size_t peak_count;
} erg_curve;

/* A density counts as 0 at and beyond its ends. */
double erg_curve_at(const erg_curve *curve, double x);

typedef enum {
  ERG_TABULATED,
  ERG_CURVE_EMPTY,    /* no mass was found */
  ERG_CURVE_FALLS,    /* the cdf decreases */
  ERG_CURVE_DIVERGES, /* the density has no integral that doubles can resolve */
  ERG_CURVE_IRREGULAR /* it needs too many pieces */
} erg_tabulation;

typedef struct erg_piece erg_piece;

typedef struct {
  size_t count;
  double mass; /* in the curve's units */
  erg_piece *pieces;
  double *below; /* the share of the mass before each piece, then 1 */
  size_t *guide; /* for each i, a piece at or before the quantile i / count */
} erg_inverse_table;

/* The table's cdf is within about 1e-10 of the curve's. On failure `*where` is near the trouble. */
erg_tabulation erg_tabulate(erg_arena *arena, const erg_curve *curve, erg_inverse_table *table,
                            double *where);

/* 0 < probability < 1. */
double erg_table_quantile(const erg_inverse_table *table, double probability);

#endif
