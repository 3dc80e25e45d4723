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
  double sums[LANES] = {0}, sum = 0;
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

ERG_CLONED static void shift_and_scale(double *values, size_t count, double origin, double factor) {
  for (size_t i = 0; i < count; i++)
    values[i] = (values[i] - origin) * factor;
}

double erg_centre(double *values, size_t count) {
  double mean = values[0] + sum_above(values, count, values[0]) / count;
  shift_and_scale(values, count, mean, 1);
  return mean;
}

bool erg_standardize(double *values, size_t count, erg_units *units) {
  double largest = largest_magnitude(values, count);
  if (count == 0 || !isfinite(largest))
    return false;
  units->unit = ldexp(1, ilogb(fmax(largest, DBL_MIN)));
  shift_and_scale(values, count, 0, 1 / units->unit);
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
      shift_and_scale(column, job->count, 0, 1 / length);
  }
}

static double correlation(const erg_correlation *job, size_t a, size_t b) {
  if (!(job->sds[a] > 0 && job->sds[b] > 0))
    return NAN;
  if (a == b)
    return 1;
  double product =
      erg_dot(job->count, job->columns + a * job->count, job->columns + b * job->count);
  return fmax(-1, fmin(1, product));
}

static double covariance(const erg_correlation *job, size_t a, size_t b) {
  if (job->sds[a] == 0 || job->sds[b] == 0)
    return job->sds[a] * job->sds[b];
  return correlation(job, a, b) * job->sds[a] * job->sds[b];
}

void erg_correlation_row(const erg_correlation *job, size_t row, bool as_covariance,
                         double *matrix) {
  for (size_t column = 0; column <= row; column++) {
    double entry = as_covariance ? covariance(job, row, column) : correlation(job, row, column);
    matrix[row * job->size + column] = matrix[column * job->size + row] = entry;
  }
}
