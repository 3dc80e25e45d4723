/* Arithmetic on four doubles at a time. Every array here is aligned as an arena's blocks are, and
 * is padded with zeros to a whole number of lanes, so no loop has a remainder. */
#ifndef ERG_KERNEL_LANES_H
#define ERG_KERNEL_LANES_H

#include <stddef.h>

#include "base/cpu.h"

enum { ERG_LANES = 4 };

typedef double erg_lanes __attribute__((vector_size(ERG_LANES * sizeof(double)), may_alias));

/* The four doubles that start at `address`, to read or to assign. */
#define ERG_AT(address) (*(erg_lanes *)(address))
#define ERG_TOTAL(lanes) (((lanes)[0] + (lanes)[2]) + ((lanes)[1] + (lanes)[3]))

static inline size_t erg_padded(size_t count) {
  return (count + ERG_LANES - 1) / ERG_LANES * ERG_LANES;
}

ERG_INLINED void erg_lanes_copy(size_t width, const double *from, double *to) {
  for (size_t i = 0; i < width; i += ERG_LANES)
    ERG_AT(to + i) = ERG_AT(from + i);
}

/* The products of four rows, `stride` apart, with the first `width` entries of `vector`. */
ERG_INLINED void erg_four_dots(const double *rows, size_t stride, size_t width,
                               const double *vector, double *products) {
  erg_lanes first = {}, second = {}, third = {}, fourth = {};
  for (size_t i = 0; i < width; i += ERG_LANES) {
    erg_lanes entries = ERG_AT(vector + i);
    first += ERG_AT(rows + i) * entries;
    second += ERG_AT(rows + stride + i) * entries;
    third += ERG_AT(rows + 2 * stride + i) * entries;
    fourth += ERG_AT(rows + 3 * stride + i) * entries;
  }
  erg_lanes early = __builtin_shufflevector(first, second, 0, 4, 2, 6) +
                    __builtin_shufflevector(first, second, 1, 5, 3, 7);
  erg_lanes late = __builtin_shufflevector(third, fourth, 0, 4, 2, 6) +
                   __builtin_shufflevector(third, fourth, 1, 5, 3, 7);
  ERG_AT(products) = __builtin_shufflevector(early, late, 0, 1, 4, 5) +
                     __builtin_shufflevector(early, late, 2, 3, 6, 7);
}

/* Adds four weighted rows, `stride` apart, to the first `width` entries of `sum`. */
ERG_INLINED void erg_add_four_rows(const double *rows, size_t stride, size_t width,
                                   const double *weights, double *sum) {
  double first = weights[0], second = weights[1], third = weights[2], fourth = weights[3];
  for (size_t i = 0; i < width; i += ERG_LANES)
    ERG_AT(sum + i) +=
        (first * ERG_AT(rows + i) + second * ERG_AT(rows + stride + i)) +
        (third * ERG_AT(rows + 2 * stride + i) + fourth * ERG_AT(rows + 3 * stride + i));
}

#endif
