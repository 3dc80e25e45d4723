#include "base/special.h"

#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>
#include <math.h>

/* digamma(x) = log x - 1 / 2x - the sum over k of digamma_series[k] / x^(2k + 2). */
static const double digamma_series[ERG_SERIES_TERMS] = {
    1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132, -691.0 / 32760, 1.0 / 12};

/* Whether Gamma(x) is in GSL's table of factorials, which is quicker than any formula. */
static bool is_tabulated(double x) {
  return x >= 1 && x <= GSL_SF_FACT_NMAX && x == (int)x;
}

static double tabulated_gamma(double x) {
  return gsl_sf_fact((unsigned)x - 1);
}

double erg_lgamma(double x) {
  if (is_tabulated(x))
    return log(tabulated_gamma(x));
  int sign = 0;
  return lgamma_r(x, &sign);
}

double erg_digamma(double x) {
  if (!(x > 0))
    return isfinite(x) ? gsl_sf_psi(x) : NAN;
  double shift = 0;
  while (x < ERG_ASYMPTOTIC) {
    shift += (2 * x + 1) / (x * (x + 1));
    x += 2;
  }
  double inverse = 1 / x;
  double square = inverse * inverse;
  return log(x) - 0.5 * inverse - square * erg_series_at(digamma_series, square) - shift;
}

double erg_stirling_error(double x) {
  if (x < ERG_ASYMPTOTIC)
    return erg_lgamma(x + 1) - (x + 0.5) * log(x) + x - ERG_LOG_SQRT_2PI;
  return erg_stirling_series(x);
}

/* With Stirling's formula for each large argument, the big terms cancel on paper. */
double erg_lbeta(double a, double b) {
  if (is_tabulated(a) && is_tabulated(b) && is_tabulated(a + b))
    return log(tabulated_gamma(a) * tabulated_gamma(b) / tabulated_gamma(a + b));
  double small = a < b ? a : b;
  double large = a < b ? b : a;
  if (!(large >= ERG_ASYMPTOTIC))
    return erg_lgamma(a) + erg_lgamma(b) - erg_lgamma(a + b);
  if (isinf(large))
    return small > 0 ? -INFINITY : NAN;
  double growth = erg_log1p(small / large);
  double common = erg_stirling_error(large) - erg_stirling_error(a + b) - (large - 0.5) * growth;
  if (small < ERG_ASYMPTOTIC)
    return common + erg_lgamma(small) + small * (1 - log(a + b));
  return common + erg_stirling_error(small) + ERG_LOG_SQRT_2PI - 0.5 * log(small) -
         small * erg_log1p(large / small);
}

/* (p(u) - p(v)) / (u - v) for p(x) = x * erg_series_at(digamma_series, x), with no subtraction. */
static double digamma_series_slope(double u, double v) {
  double value = 0;
  double slope = 0;
  for (int k = ERG_SERIES_TERMS - 1; k >= 0; k--) {
    value = value * u + digamma_series[k];
    slope = slope * v + value;
  }
  return slope;
}

double erg_lbeta_da(double a, double b) {
  if (!(a > 0 && b >= 0))
    return NAN;
  double shift = 0;
  while (a < ERG_ASYMPTOTIC) {
    shift += b / (a + b) / a;
    a += 1;
  }
  double near = 1 / a;
  double far = 1 / (a + b);
  double gap = b * far * near;
  double series = gap * (near + far) * digamma_series_slope(near * near, far * far);
  return -erg_log1p(b * near) - 0.5 * gap - series - shift;
}

double erg_log1pmx(double x) {
  if (!(fabs(x) < 0.125))
    return erg_log1p(x) - x;
  static const double atanh_series[ERG_SERIES_TERMS] = {1.0 / 3,  1.0 / 5,  1.0 / 7, 1.0 / 9,
                                                        1.0 / 11, 1.0 / 13, 1.0 / 15};
  double ratio = x / (2 + x);
  double square = ratio * ratio;
  return ratio * (2 * square * erg_series_at(atanh_series, square) - x);
}

double erg_normal_cdf(double z) {
  return 0.5 * erfc(-z * M_SQRT1_2);
}

double erg_log_normal_cdf(double z) {
  if (z > 0)
    return erg_log1p(-erg_normal_cdf(-z));
  if (z > -35)
    return log(erg_normal_cdf(z));
  static const double mills_series[ERG_SERIES_TERMS] = {1, -1, 3, -15, 105, -945, 10395};
  return -0.5 * z * z - ERG_LOG_SQRT_2PI + log(erg_series_at(mills_series, 1 / (z * z)) / -z);
}
