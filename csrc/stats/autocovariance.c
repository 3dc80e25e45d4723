/* A few lags are summed directly. Many are found by FFT in blocks as long as the longest lag,
 * which costs n log(lags) and stays in the cache however long the series is. */
#include "stats/autocovariance.h"

#include <gsl/gsl_fft_halfcomplex.h>
#include <gsl/gsl_fft_real.h>
#include <string.h>

#include "base/linalg.h"

enum { MOST_DIRECT_LAGS = 256, DIRECT_STRETCH = 2048 };

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static size_t block_length(size_t lags) {
  size_t block = 1;
  while (block < lags)
    block *= 2;
  return block;
}

static void add_directly(const double *x, size_t length, size_t first, size_t end, double *sums) {
  for (size_t start = 0; start < length; start += DIRECT_STRETCH)
    for (size_t lag = first; lag < smaller(end, length - start); lag++)
      sums[lag] +=
          erg_dot(smaller(DIRECT_STRETCH, length - start - lag), x + start, x + start + lag);
}

/* The spectrum of `count` values padded with zeros to twice the block. GSL keeps the real part of
 * frequency k at [k], and its imaginary part at [2 block - k]. */
static void transform(const double *x, size_t count, size_t block, double *spectrum) {
  memcpy(spectrum, x, count * sizeof *x);
  memset(spectrum + count, 0, (2 * block - count) * sizeof *x);
  if (count > 0)
    gsl_fft_real_radix2_transform(spectrum, 1, 2 * block);
}

/* Adds the cross-spectrum of a block with itself and the block after it. Delaying the second by
 * one block flips the sign of its odd frequencies. */
static void add_cross_spectrum(const double *own, const double *next, size_t block, double *total) {
  total[0] += own[0] * (own[0] + next[0]);
  total[block] += own[block] * (own[block] + next[block]);
  for (size_t re = 1; re < block; re++) {
    size_t im = 2 * block - re;
    double sign = re % 2 ? -1 : 1;
    double both_re = own[re] + sign * next[re], both_im = own[im] + sign * next[im];
    total[re] += own[re] * both_re + own[im] * both_im;
    total[im] += own[re] * both_im - own[im] * both_re;
  }
}

static void add_chain_spectrum(const double *x, size_t length, size_t block, double *total,
                               double *scratch) {
  double *own = scratch, *next = scratch + 2 * block;
  transform(x, smaller(block, length), block, own);
  for (size_t start = 0; start < length; start += block) {
    size_t next_start = smaller(start + block, length);
    transform(x + next_start, smaller(block, length - next_start), block, next);
    add_cross_spectrum(own, next, block, total);
    double *spent = own;
    own = next;
    next = spent;
  }
}

size_t erg_lagged_products_scratch(size_t end) {
  return end <= MOST_DIRECT_LAGS ? 0 : 6 * block_length(end);
}

void erg_lagged_products(erg_series series, size_t first, size_t end, double *sums,
                         double *scratch) {
  if (end - first <= MOST_DIRECT_LAGS) {
    memset(sums + first, 0, (end - first) * sizeof *sums);
    for (size_t chain = 0; chain < series.chains; chain++)
      add_directly(series.values + chain * series.length, series.length, first, end, sums);
    return;
  }
  size_t block = block_length(end);
  double *total = memset(scratch, 0, 2 * block * sizeof *scratch);
  for (size_t chain = 0; chain < series.chains; chain++)
    add_chain_spectrum(series.values + chain * series.length, series.length, block, total,
                       scratch + 2 * block);
  gsl_fft_halfcomplex_radix2_inverse(total, 1, 2 * block);
  memcpy(sums + first, total + first, (end - first) * sizeof *sums);
}
