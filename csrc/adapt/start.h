/* Finding a start, in any units and with or without a gradient. */
#ifndef ERG_ADAPT_START_H
#define ERG_ADAPT_START_H

#include "adapt/climb.h"

/* Looks for a point with a finite density: between -2 and 2 first, then at ever more extreme
 * magnitudes. Returns false after some thousands of evaluations. */
bool erg_find_start(erg_target *target, erg_point *point, erg_stream *stream);

/* Looks for the peak with the most mass, by climbs from many places, some of them extreme. Returns
 * false if there are too many dimensions for that, or no finite density. */
bool erg_survey(erg_arena *arena, erg_target *target, erg_point *point, erg_stream *stream);

/* A start for a chain that was given none: the best of a few climbs from erg_find_start, or of one
 * such and one from `landmark` unless that is NULL. A later climb wins only if the earlier one
 * ended where there is next to no mass, so chains still spread over the modes that matter. */
bool erg_choose_start(erg_arena *arena, erg_target *target, erg_point *point, erg_stream *stream,
                      const double *landmark);

#endif
