#include "stats/moments.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/linalg.h"

enum { LANES = 8 };

/* Magnitudes order as their bits do, with infinity and NaN on top. */
ERG_CLONED static double largest_magnitude(const double *values, size_t count) {
  int64_t largest = 0;
  for (size_t i = 0; i < count; i++) {
    int64_t bits;
    memcpy(&bits, values + i, sizeof bits);
    bits &= INT64_MAX;
    largest = bits > largest ? bits : largest;
  }
  double magnitude;
  memcpy(&magnitude, &largest, sizeof magnitude);
  return magnitude;
}

ERG_CLONED static double sum_above(const double *values, size_t count, double origin) {
  double sums[LANES] = {}, sum = 0;
  size_t i = 0;
  for (; i + LANES <= count; i += LANES)
    for (size_t lane = 0; lane < LANES; lane++)
      sums[lane] += values[i + lane] - origin;
  for (; i < count; i++)
    sum += values[i] - origin;
  for (size_t lane = 0; lane < LANES; lane++)
    sum += sums[lane];
  return sum;
}

double erg_centre(double *values, size_t count) {
  double mean = values[0] + sum_above(values, count, values[0]) / count;
  erg_shift_and_scale(count, values, mean, 1);
  return mean;
}

double erg_centre_weighted(double *values, const double *weights, size_t count) {
  double mean = 0;
  for (int pass = 0; pass < 2; pass++) { /* the second takes out the rounding of the first */
    double shift = erg_dot(count, weights, values);
    erg_shift_and_scale(count, values, shift, 1);
    mean += shift;
  }
  return mean;
}

double erg_rescale(double *values, size_t count) {
  double largest = largest_magnitude(values, count);
  if (!isfinite(largest))
    return NAN;
  double unit = ldexp(1, ilogb(fmax(largest, DBL_MIN)));
  erg_shift_and_scale(count, values, 0, 1 / unit);
  return unit;
}

bool erg_standardize(double *values, size_t count, erg_units *units) {
  units->unit = erg_rescale(values, count);
  if (count == 0 || isnan(units->unit))
    return false;
  units->mean = erg_centre(values, count);
  /* Under a large offset, the rounding of the mean is a part of the spread worth removing. */
  units->mean += erg_centre(values, count);
  return true;
}

void erg_prepare_correlation(erg_correlation *job) {
  for (size_t i = 0; i < job->size; i++) {
    double *column = job->columns + i * job->count;
    erg_units units;
    job->sds[i] = NAN;
    if (!erg_standardize(column, job->count, &units))
      continue;
    double length = sqrt(erg_dot(job->count, column, column));
    job->sds[i] = length / sqrt(job->count - 1.0) * units.unit;
    if (length > 0)
      erg_shift_and_scale(job->count, column, 0, 1 / length);
  }
}

/* The entry for columns a and b, whose product is `product`. */
static double entry_of(const erg_correlation *job, size_t a, size_t b, double product,
                       bool as_covariance) {
  double sd_a = job->sds[a], sd_b = job->sds[b];
  if (!(sd_a > 0 && sd_b > 0))
    return as_covariance ? sd_a * sd_b : NAN;
  double correlation = a == b ? 1 : fmax(-1, fmin(1, product));
  return as_covariance ? correlation * sd_a * sd_b : correlation;
}

/* The band's own columns stay in the cache while the others pass once. */
void erg_correlation_band(const erg_correlation *job, size_t first, bool as_covariance,
                          double *matrix) {
  size_t end = job->size - first < ERG_BAND_ROWS ? job->size : first + ERG_BAND_ROWS;
  for (size_t column = 0; column < end; column++) {
    size_t start = column > first ? column : first;
    double products[ERG_BAND_ROWS];
    erg_dots(job->count, end - start, job->columns + start * job->count,
             job->columns + column * job->count, products);
    for (size_t row = start; row < end; row++) {
      double entry = entry_of(job, row, column, products[row - start], as_covariance);
      matrix[row * job->size + column] = matrix[column * job->size + row] = entry;
    }
  }
}
