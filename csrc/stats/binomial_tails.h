/* Exact binomial tails, for tests of counts. */
#ifndef ERG_STATS_BINOMIAL_TAILS_H
#define ERG_STATS_BINOMIAL_TAILS_H

/* The chance of a count beyond `count`, going away from the mean, plus `share` of the chance of
 * `count` itself. */
double erg_binomial_tail(double count, double trials, double log_odds, double share);

/* Twice that tail, with all of `count`. */
double erg_binomial_p_value(double count, double trials, double log_odds);

#endif
