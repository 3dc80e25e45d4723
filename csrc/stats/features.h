/* The statistics that a sampler test watches, fixed by a pilot before any replicate is seen.
 *
 * A row holds the plain statistics of one state, then summaries of its data. The features of a row
 * are the plain statistics, then their residuals, then products of normal deviates. */
#ifndef ERG_STATS_FEATURES_H
#define ERG_STATS_FEATURES_H

#include <stdint.h>

#include "stats/residuals.h"

typedef struct {
  size_t first, second;
} erg_pair;

typedef struct {
  size_t plain, columns; /* the statistics in a row, and its whole length */
  size_t residual_count, product_count, count;
  erg_residual *residuals;
  erg_pair *products;    /* of columns */
  erg_bins *column_bins; /* one per column */
  erg_bins *bins;        /* one per feature */
  double *scratch;       /* one per column */
} erg_features;

typedef struct {
  const double *rows;
  size_t count, plain, columns;
  bool with_residuals, with_products;
} erg_pilot;

erg_features erg_features_fit(const erg_pilot *pilot, erg_arena *arena);

/* Fills `values` and, unless it is nullptr, `bins` with one entry per feature. */
void erg_features_of(const erg_features *features, const double *row, double *values,
                     uint8_t *bins);

/* The feature's share of the test's attention. The shares add up to 1. */
double erg_feature_weight(const erg_features *features, size_t feature);

#endif
