/* Finding any point of finite density, in any units. */
#ifndef ERG_ADAPT_GUESS_H
#define ERG_ADAPT_GUESS_H

#include "kernel/kernel.h"

/* Tries between -2 and 2 first, then at ever more extreme magnitudes. Returns false after some
 * thousands of evaluations. */
bool erg_guess_point(erg_target *target, erg_point *point, erg_stream *stream);

static inline double erg_guess_between(erg_stream *stream, double low, double high) {
  return low + (high - low) * erg_stream_uniform(stream);
}

#endif
