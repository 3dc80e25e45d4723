/* Radix 2: decimation in frequency forwards, and in time backwards. The stage that joins two runs
 * of `half` values finds its roots side by side, from position `half`. */
#include "stats/fft.h"

#include <math.h>

#include "base/cpu.h"

/* Halving down to this size keeps the work in the cache. */
enum { CACHED_SIZE = 1024 };

static erg_complexes skip(erg_complexes x, size_t count) {
  return (erg_complexes){x.re + count, x.im + count};
}

void erg_fft_roots(erg_complexes roots, size_t size) {
  size_t half = size / 2;
  for (size_t k = 0; k < half; k++) {
    roots.re[half + k] = cos(M_PI * k / half);
    roots.im[half + k] = -sin(M_PI * k / half);
  }
  for (size_t k = half; k-- > 1;) {
    roots.re[k] = roots.re[2 * k];
    roots.im[k] = roots.im[2 * k];
  }
}

ERG_CLONED static void split_stage(double *restrict re, double *restrict im, size_t size,
                                   size_t half, const double *restrict root_re,
                                   const double *restrict root_im) {
  for (size_t start = 0; start < size; start += 2 * half) {
    for (size_t k = 0; k < half; k++) {
      size_t a = start + k, b = a + half;
      double difference_re = re[a] - re[b], difference_im = im[a] - im[b];
      re[a] += re[b];
      im[a] += im[b];
      re[b] = difference_re * root_re[k] - difference_im * root_im[k];
      im[b] = difference_re * root_im[k] + difference_im * root_re[k];
    }
  }
}

static void join_stage(erg_complexes x, size_t size, size_t half, erg_complexes roots) {
  for (size_t start = 0; start < size; start += 2 * half) {
    for (size_t k = 0; k < half; k++) {
      size_t a = start + k, b = a + half;
      double turned_re = x.re[b] * roots.re[k] + x.im[b] * roots.im[k];
      double turned_im = x.im[b] * roots.re[k] - x.re[b] * roots.im[k];
      x.re[b] = x.re[a] - turned_re;
      x.im[b] = x.im[a] - turned_im;
      x.re[a] += turned_re;
      x.im[a] += turned_im;
    }
  }
}

void erg_fft(erg_complexes x, size_t size, erg_complexes roots) {
  size_t half = size / 2;
  if (size > CACHED_SIZE) {
    split_stage(x.re, x.im, size, half, roots.re + half, roots.im + half);
    erg_fft(x, half, roots);
    erg_fft(skip(x, half), half, roots);
    return;
  }
  for (; half > 0; half /= 2)
    split_stage(x.re, x.im, size, half, roots.re + half, roots.im + half);
}

/* It runs once for many forward transforms, so it is left plain. */
void erg_inverse_fft(erg_complexes x, size_t size, erg_complexes roots) {
  for (size_t half = 1; half < size; half *= 2)
    join_stage(x, size, half, skip(roots, half));
}
