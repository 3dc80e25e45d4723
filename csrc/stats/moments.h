/* Means, spreads and correlations that hold in any units and under any offset. */
#ifndef ERG_STATS_MOMENTS_H
#define ERG_STATS_MOMENTS_H

#include <stddef.h>

/* What erg_standardize took out: original = (mean + standardized) * unit. */
typedef struct {
  double mean;
  double unit; /* a power of two near the largest magnitude, so scaling by it is exact */
} erg_units;

/* Rescales the values so that squares neither overflow nor vanish, and subtracts their mean. A
 * constant becomes exactly 0. Returns false, and changes nothing, if a value is not finite or there
 * are none. */
bool erg_standardize(double *values, size_t count, erg_units *units);

/* Subtracts the mean and returns it. A constant becomes exactly 0. `count` is at least 1. */
double erg_centre(double *values, size_t count);

/* The same with weights that sum to 1. The plain mean would not do as an origin: a huge value of
 * next to no weight can put it so far off that the other values lose all their digits. */
double erg_centre_weighted(double *values, const double *weights, size_t count);

/* Only the rescaling of erg_standardize. Returns the unit, or NaN if a value is not finite. */
double erg_rescale(double *values, size_t count);

/* `columns` holds `size` series of `count` values, one after another. */
typedef struct {
  double *columns;
  size_t size;
  size_t count;
  double *sds; /* `size` of them, set by erg_prepare_correlation */
} erg_correlation;

/* Scales each column to mean 0 and length 1, and notes its standard deviation. */
void erg_prepare_correlation(erg_correlation *job);

enum { ERG_BAND_ROWS = 12 };

/* Fills ERG_BAND_ROWS rows of the size x size matrix, from row `first`, up to the diagonal, and
 * their mirror image. Correlations with a constant, and anything with a value that is not finite,
 * are NaN. */
void erg_correlation_band(const erg_correlation *job, size_t first, bool as_covariance,
                          double *matrix);

#endif
