/* Special functions that keep their accuracy at extreme arguments. All are thread-safe. */
#ifndef ERG_BASE_SPECIAL_H
#define ERG_BASE_SPECIAL_H

#include <math.h>

#define ERG_LOG_SQRT_2PI 0.91893853320467274178

/* log(1 + x) to two ulps, in half the time of log1p: it corrects for the rounding of 1 + x. */
static inline double erg_log1p(double x) {
  double sum = 1 + x;
  return sum > 0 && sum < INFINITY ? log(sum) + (x - (sum - 1)) / sum : log(sum);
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

double erg_logit(double p);
double erg_inv_logit(double x);

/* log(1 + exp(x)). */
double erg_log1p_exp(double x);

/* P(Z <= z) for a standard normal Z. */
double erg_normal_cdf(double z);

/* log P(Z <= z) for a standard normal Z. */
double erg_log_normal_cdf(double z);

#endif
