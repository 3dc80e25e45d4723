/* Comparing the true value of a statistic with two independent fits of the same data.
 *
 * If the fits are right, the true value and any one draw are exchangeable given the data and the
 * other fit. Each contrast is an average over draws of something that changes sign when the two
 * are swapped, so it has mean zero whatever the autocorrelation and the ties. The other fit says
 * where the middle and the tails are; a fit's own draws could not, without bias. */
#ifndef ERG_STATS_CALIBRATION_H
#define ERG_STATS_CALIBRATION_H

#include <stddef.h>

enum { ERG_CONTRAST_LOCATION, ERG_CONTRAST_SPREAD, ERG_CONTRAST_SKEW, ERG_CONTRASTS };

typedef struct {
  const double *sorted;
  size_t count; /* at least 1 */
} erg_fitted;

/* Each contrast is in [-1, 1]. It is positive when the draws are higher than the truth, further
 * from the middle, or more skewed to the right. */
void erg_calibration_contrasts(double truth, erg_fitted first, erg_fitted second,
                               double contrasts[ERG_CONTRASTS]);

#endif
