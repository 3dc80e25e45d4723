/* Guessing how far a distribution's values can reach, from the most extreme ones seen.
 *
 * A skewed sample's mean is off just when it lacks its rare large values, and then its standard
 * error is too small as well. The spacing of the largest values tells how much may be missing. */
#ifndef ERG_STATS_REACH_H
#define ERG_STATS_REACH_H

#include <stddef.h>

enum { ERG_EXTREMES = 21 };

/* The largest distances from a centre, largest first. Starts zeroed but for the centre. */
typedef struct {
  double centre;
  double below[ERG_EXTREMES], above[ERG_EXTREMES];
} erg_extremes;

void erg_extremes_add(erg_extremes *extremes, const double *values, size_t count);

/* How far below and above zero to allow for; infinite while too few values have left the centre. */
void erg_guess_reach(const erg_extremes *extremes, double *below, double *above);

#endif
