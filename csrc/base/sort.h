/* Sorting doubles in linear time. The order is ascending, -0 ties with 0, and NaN comes last. */
#ifndef ERG_BASE_SORT_H
#define ERG_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* The number of words of scratch that sorting `count` values takes. `count` is below 2^32. */
size_t erg_sort_scratch(size_t count);

/* A -0 comes back as 0. */
void erg_sort(double *values, size_t count, uint64_t *scratch);

/* Fills `order` with the positions of the values, smallest first. Ties keep their order. */
void erg_argsort(const double *values, uint32_t *order, size_t count, uint64_t *scratch);

#endif
