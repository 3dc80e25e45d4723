/* Searches along one coordinate that use values alone and assume no units. */
#ifndef ERG_ADAPT_LINE_SEARCH_H
#define ERG_ADAPT_LINE_SEARCH_H

#include "kernel/kernel.h"

/* The least change of `log_density` that stands well clear of rounding, or `wanted` if more. */
double erg_resolved_change(double log_density, double wanted);

/* The conditional standard deviation of coordinate i, or the distance to the edge of the support if
 * that is less, starting from the guess in `scale`. Returns what a step either way suggests could
 * be gained by moving it. point->x is changed during the call. */
double erg_measure_coordinate(erg_target *target, erg_point *point, size_t i, double *scale);

/* Moves coordinate i to within about `tolerance` of the highest density along it. */
void erg_maximize_coordinate(erg_target *target, erg_point *point, size_t i, double scale,
                             double tolerance);

/* Tries coordinate i on a random grid from -100 to 100, which for a logarithm spans the usual
 * units, and moves it to the best place. */
void erg_scan_coordinate(erg_target *target, erg_point *point, size_t i, erg_stream *stream);

/* Moves coordinate i by `offset` if that loses at most `loss` of log density. */
void erg_nudge_coordinate(erg_target *target, erg_point *point, size_t i, double offset,
                          double loss);

#endif
