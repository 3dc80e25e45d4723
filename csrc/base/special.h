/* Special functions that keep their accuracy at extreme arguments. All are thread-safe. */
#ifndef ERG_BASE_SPECIAL_H
#define ERG_BASE_SPECIAL_H

#include <math.h>

constexpr double ERG_LOG_SQRT_2PI = 0.91893853320467274178;

/* log(1 + x) to two ulps, in half the time of log1p: it corrects for the rounding of 1 + x. */
static inline double erg_log1p(double x) {
  double sum = 1 + x;
  double lost = sum > 0 && sum < INFINITY ? (x - (sum - 1)) / sum : 0;
  return log(sum) + lost;
}

/* From ERG_ASYMPTOTIC up, this many terms of the series for log Gamma and its derivative are right
 * to the last bit or two. */
enum { ERG_ASYMPTOTIC = 10, ERG_SERIES_TERMS = 7 };

static inline double erg_series_at(const double *series, double x) {
  double sum = series[ERG_SERIES_TERMS - 1];
#pragma GCC unroll 8
  for (int k = ERG_SERIES_TERMS - 2; k >= 0; k--)
    sum = sum * x + series[k];
  return sum;
}

/* erg_stirling_error, for x >= ERG_ASYMPTOTIC. */
static inline double erg_stirling_series(double x) {
  static const double series[ERG_SERIES_TERMS] = {
      1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360, 1.0 / 156};
  double inverse = 1 / x;
  return inverse * erg_series_at(series, inverse * inverse);
}

/* log Gamma(x) for x from 1e-300 to 1e30, with no branch, by Stirling's series further up. Rounding
 * leaves an error of about 1e-14 also where the result is near 0. */
static inline double erg_rough_lgamma(double x) {
  double rising = x;
#pragma GCC unroll 10
  for (int step = 1; step < ERG_ASYMPTOTIC; step++)
    rising *= x + step;
  double far = x + ERG_ASYMPTOTIC;
  return ((far - 0.5) * log(far) - log(rising)) +
         (ERG_LOG_SQRT_2PI + erg_stirling_series(far) - far);
}

/* log |Gamma(x)|. */
double erg_lgamma(double x);

double erg_digamma(double x);

/* log x! - log(sqrt(2 pi x) (x / e)^x), for x > 0. */
double erg_stirling_error(double x);

/* log B(a, b), for a, b > 0. */
double erg_lbeta(double a, double b);

/* The derivative of erg_lbeta in a: digamma(a) - digamma(a + b). */
double erg_lbeta_da(double a, double b);

/* log(1 + x) - x. */
double erg_log1pmx(double x);

static inline double erg_logit(double p) {
  return fabs(p - 0.5) > 0.01 ? log(p / (1 - p)) : erg_log1p((2 * p - 1) / (1 - p));
}

static inline double erg_inv_logit(double x) {
  double odds = exp(x < -40 ? x : -x);
  return x < -40 ? odds : 1 / (1 + odds);
}

/* log(1 + exp(x)). */
static inline double erg_log1p_exp(double x) {
  return (x > 0 ? x : 0) + erg_log1p(exp(-fabs(x)));
}

/* P(Z <= z) for a standard normal Z. */
double erg_normal_cdf(double z);

/* log P(Z <= z) for a standard normal Z. */
double erg_log_normal_cdf(double z);

#endif
