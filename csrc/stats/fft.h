/* A Fourier transform for convolutions. They do not care in which order the frequencies come, so
 * it leaves them bit-reversed, which makes it many times faster than GSL's on long series. */
#ifndef ERG_STATS_FFT_H
#define ERG_STATS_FFT_H

#include <stddef.h>

/* Real and imaginary parts, in arrays that do not overlap. */
typedef struct {
  double *re, *im;
} erg_complexes;

/* Fills `size` roots of unity for transforms of that size, a power of two from 2 up. */
void erg_fft_roots(erg_complexes roots, size_t size);

/* In place. The even frequencies end up in the first half, and the odd ones in the second. */
void erg_fft(erg_complexes x, size_t size, erg_complexes roots);

/* Undoes erg_fft, but for a factor of `size`. */
void erg_inverse_fft(erg_complexes x, size_t size, erg_complexes roots);

#endif
