/* R-hat and the effective sample size, as Vehtari, Gelman, Simpson, Carpenter and Buerkner (2021)
 * define them. Splitting and rank-normalising are the caller's part. */
#ifndef ERG_STATS_CONVERGENCE_H
#define ERG_STATS_CONVERGENCE_H

#include "stats/autocovariance.h"

typedef struct {
  double within;  /* the mean of the chains' variances */
  double between; /* the variance of the chains' means */
} erg_variances;

/* Subtracts each chain's mean. There are at least two chains, of at least two values. */
erg_variances erg_centre_chains(erg_series series);

/* NaN for a constant, and infinite for chains that are constant at different values. */
double erg_rhat(erg_variances variances, size_t length);

/* Takes centred chains. NaN for a constant, or for chains too short to tell. `sums` has room for a
 * chain's length. */
double erg_effective_size(erg_series series, erg_variances variances, double *sums,
                          erg_lag_scratch *scratch);

#endif
