/* Special functions that keep their accuracy at extreme arguments. All are thread-safe. */
#ifndef ERG_BASE_SPECIAL_H
#define ERG_BASE_SPECIAL_H

#define ERG_LOG_SQRT_2PI 0.91893853320467274178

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
