/* A start for a chain that was given none, in any units and with or without a gradient. */
#ifndef ERG_ADAPT_START_H
#define ERG_ADAPT_START_H

#include "base/arena.h"
#include "kernel/kernel.h"

/* The best of a few climbs from guesses, or of one such and one from `landmark` unless that is
 * nullptr. A later climb wins only if the earlier one ended where there is next to no mass, so
 * chains still spread over the modes that matter. Returns nullptr if the density was finite
 * nowhere. */
const double *erg_choose_start(erg_arena *arena, erg_target *target, const double *landmark,
                               erg_stream *stream);

#endif
