/* Each statistic less what the others and the data predict of it.
 *
 * A posterior is often much narrower than the prior. A bug then hardly changes a parameter's own
 * distribution, but it changes this residual's in full. */
#ifndef ERG_STATS_RESIDUALS_H
#define ERG_STATS_RESIDUALS_H

#include "base/arena.h"
#include "stats/bins.h"

enum { ERG_MOST_PREDICTORS = 12 };

typedef struct {
  size_t column;
  size_t count;
  size_t predictor[ERG_MOST_PREDICTORS];
  double slope[ERG_MOST_PREDICTORS]; /* between standardised values */
} erg_residual;

/* Regresses each of the first `responses` columns of `table` on a few of the other columns, chosen
 * one at a time. Keeps the fits that explain something, and returns their number. */
size_t erg_fit_residuals(const double *table, size_t rows, size_t columns, size_t responses,
                         const erg_bins *bins, erg_residual *residuals, erg_arena *arena);

/* A value in spreads from the centre; 0 if it is absent, infinite or of a constant column. */
static inline double erg_in_spreads(const erg_bins *bins, double value) {
  double standard = (value - bins->centre) / bins->spread;
  return isfinite(standard) ? standard : 0;
}

/* The residual in the statistic's own units, from a row and the same row standardised. */
double erg_residual_of(const erg_residual *residual, const erg_bins *bins, const double *row,
                       const double *standard);

#endif
