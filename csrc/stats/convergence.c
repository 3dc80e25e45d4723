#include "stats/convergence.h"

#include <math.h>

#include "base/linalg.h"
#include "stats/moments.h"

/* The last lags of a chain rest on too few products to be used. */
enum { UNUSED_LAGS = 5, FIRST_LAGS = 8, MOST_DOUBLED_LAGS = 512 };

erg_variances erg_centre_chains(erg_series series) {
  double mean_of_means = 0, squares = 0;
  for (size_t chain = 0; chain < series.chains; chain++) {
    double mean = erg_centre(series.values + chain * series.length, series.length);
    double step = mean - mean_of_means;
    mean_of_means += step / (chain + 1);
    squares += step * (mean - mean_of_means);
  }
  double within = erg_dot(series.chains * series.length, series.values, series.values);
  return (erg_variances){within / (series.chains * (series.length - 1)),
                         squares / (series.chains - 1)};
}

static double pooled_variance(erg_variances variances, size_t length) {
  return variances.within * (length - 1) / length + variances.between;
}

double erg_rhat(erg_variances variances, size_t length) {
  return sqrt(pooled_variance(variances, length) / variances.within);
}

/* Most chains forget within a few lags, so lags are summed only as they are asked for, until it is
 * cheaper to take them all at once. */
typedef struct {
  erg_series series;
  double within, pooled;
  size_t known;
  double *sums;
  erg_lag_scratch *scratch;
} correlogram;

static double autocorrelation(correlogram *lags, size_t lag) {
  if (lag >= lags->known) {
    size_t end = lags->known < MOST_DOUBLED_LAGS ? 2 * lags->known : lags->series.length;
    end = end < FIRST_LAGS ? FIRST_LAGS : end;
    end = end > lags->series.length ? lags->series.length : end;
    erg_lagged_products(lags->series, lags->known, end, lags->sums, lags->scratch);
    lags->known = end;
  }
  double covariance = lags->sums[lag] / (lags->series.chains * lags->series.length);
  return 1 - (lags->within - covariance) / lags->pooled;
}

/* Geyer's initial monotone sequence: pairs of lags are added while they stay positive. */
static double correlation_time(correlogram *lags) {
  double even = 1, pair = 1 + autocorrelation(lags, 1);
  if (pair <= 0)
    return 2; /* no sequence to sum; R's posterior counts half the draws */
  double sum = 0, smallest_pair = pair;
  for (size_t lag = 0; lag + UNUSED_LAGS < lags->series.length && pair > 0;) {
    smallest_pair = fmin(smallest_pair, pair);
    sum += smallest_pair;
    lag += 2;
    even = autocorrelation(lags, lag);
    pair = even + autocorrelation(lags, lag + 1);
  }
  return 2 * sum - 1 + (even > 0 || pair >= 0 ? even : 0);
}

double erg_effective_size(erg_series series, erg_variances variances, double *sums,
                          erg_lag_scratch *scratch) {
  double pooled = pooled_variance(variances, series.length);
  if (series.length <= UNUSED_LAGS || !(pooled > 0))
    return NAN;
  correlogram lags = {series, variances.within, pooled, 1, sums, scratch};
  double draws = series.chains * series.length;
  return draws / fmax(correlation_time(&lags), 1 / log10(draws));
}
