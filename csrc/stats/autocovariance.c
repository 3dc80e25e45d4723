/* A few lags are summed directly. Many are found by FFT in blocks as long as the longest lag,
 * which costs n log(lags) and stays in the cache however long the series is. */
#include "stats/autocovariance.h"

#include <string.h>

#include "base/linalg.h"
#include "stats/fft.h"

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

/* Each array has twice `block` entries. */
typedef struct {
  size_t block;
  erg_complexes roots, own, next, total;
} spectra;

enum { ARRAYS = 8 };

static void load_padded(const double *x, size_t count, size_t size, double *padded) {
  memcpy(padded, x, count * sizeof *x);
  memset(padded + count, 0, (size - count) * sizeof *x);
}

/* Two chains go in as the real and the imaginary part of one: the real part of its lagged products
 * is the sum of theirs. */
static void transform(const spectra *work, erg_series series, size_t chain, size_t start,
                      erg_complexes spectrum) {
  start = smaller(start, series.length);
  const double *x = series.values + chain * series.length + start;
  size_t count = smaller(work->block, series.length - start), size = 2 * work->block;
  bool paired = chain + 1 < series.chains;
  load_padded(x, count, size, spectrum.re);
  load_padded(paired ? x + series.length : x, paired ? count : 0, size, spectrum.im);
  if (count > 0)
    erg_fft(spectrum, size, work->roots);
}

/* Adds the cross-spectrum of a block with itself and the block after it. Delaying the second by
 * one block flips the sign of its odd frequencies. */
static void add_cross_spectrum(const spectra *work) {
  erg_complexes own = work->own, next = work->next;
  for (size_t k = 0; k < 2 * work->block; k++) {
    double sign = k < work->block ? 1 : -1;
    double both_re = own.re[k] + sign * next.re[k], both_im = own.im[k] + sign * next.im[k];
    work->total.re[k] += own.re[k] * both_re + own.im[k] * both_im;
    work->total.im[k] += own.re[k] * both_im - own.im[k] * both_re;
  }
}

static void add_two_chains(spectra *work, erg_series series, size_t chain) {
  transform(work, series, chain, 0, work->next);
  for (size_t start = 0; start < series.length; start += work->block) {
    erg_complexes spent = work->own;
    work->own = work->next;
    work->next = spent;
    transform(work, series, chain, start + work->block, work->next);
    add_cross_spectrum(work);
  }
}

static spectra lay_out(size_t block, erg_lag_scratch *scratch) {
  scratch->values = erg_reserve(scratch->arena, scratch->values, &scratch->capacity,
                                2 * block * ARRAYS, sizeof(double));
  double *values = scratch->values;
  erg_complexes parts[ARRAYS / 2];
  for (size_t i = 0; i < ARRAYS / 2; i++, values += 4 * block)
    parts[i] = (erg_complexes){values, values + 2 * block};
  memset(parts[3].re, 0, 4 * block * sizeof *values);
  erg_fft_roots(parts[0], 2 * block);
  return (spectra){block, parts[0], parts[1], parts[2], parts[3]};
}

void erg_lagged_products(erg_series series, size_t first, size_t end, double *sums,
                         erg_lag_scratch *scratch) {
  if (end - first <= MOST_DIRECT_LAGS) {
    memset(sums + first, 0, (end - first) * sizeof *sums);
    for (size_t chain = 0; chain < series.chains; chain++)
      add_directly(series.values + chain * series.length, series.length, first, end, sums);
    return;
  }
  spectra work = lay_out(block_length(end), scratch);
  for (size_t chain = 0; chain < series.chains; chain += 2)
    add_two_chains(&work, series, chain);
  erg_inverse_fft(work.total, 2 * work.block, work.roots);
  for (size_t lag = first; lag < end; lag++)
    sums[lag] = work.total.re[lag] / (2 * work.block);
}
