/* Exact binomial tails, for tests of counts. */
#ifndef ERG_STATS_BINOMIAL_TAILS_H
#define ERG_STATS_BINOMIAL_TAILS_H

#include "base/stream.h"

/* The chance of a count beyond `count`, going away from the mean, plus `share` of the chance of
 * `count` itself. */
double erg_binomial_tail(double count, double trials, double log_odds, double share);

/* Twice that tail, with all of `count`. */
double erg_binomial_p_value(double count, double trials, double log_odds);

/* The normal score of that tail with a random share. Its square is exactly chi-square. */
double erg_binomial_score(double count, double trials, double log_odds, erg_stream *stream);

#endif
