/* Exact binomial tails, for tests of counts. */
#ifndef ERG_STATS_BINOMIAL_TAILS_H
#define ERG_STATS_BINOMIAL_TAILS_H

typedef struct {
  double below, at, above;
} erg_tails;

/* The chances of fewer than, exactly and more than `count` successes in `trials`, when the odds of
 * a success are `weight` to `rest`. The smaller tail keeps its relative accuracy. */
erg_tails erg_binomial_tails(double count, double trials, double weight, double rest);

/* Twice the smaller tail, `count` included. */
double erg_binomial_p_value(double count, double trials, double weight, double rest);

#endif
