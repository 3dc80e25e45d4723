/* Testing that independent values have mean zero, by betting against it. */
#ifndef ERG_STATS_MEAN_TEST_H
#define ERG_STATS_MEAN_TEST_H

#include <stddef.h>

/* Starts zeroed. */
typedef struct {
  double count, sum, squares, lowest, highest;
} erg_tally;

void erg_tally_add(erg_tally *tally, const double *values, size_t count);

double erg_tally_standard_error(const erg_tally *tally);

/* The normal approximation's two-sided p-value. It guides how long to look, and proves nothing. */
double erg_tally_suspicion(const erg_tally *tally);

/* A p-value that is valid at any sample size, and however often it is looked at, if the values can
 * only lie from -below to above. Either may be infinite; that side then gives no evidence. */
double erg_tally_p_value(const erg_tally *tally, double below, double above);

#endif
