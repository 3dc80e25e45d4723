#include "graph/run/tails.h"

#include <math.h>

#include "dist/families.h"

static double tail(erg_law law, double x, bool upper) {
  if (erg_law_fault(&law) != ERG_NO_FAULT)
    return NAN;
  erg_law_prepare(&law);
  return erg_tail(&law, x, upper);
}

/* At a pole the argument is pinned, so zero suits. */
static double density(erg_law law, double x) {
  if (erg_law_fault(&law) != ERG_NO_FAULT)
    return NAN;
  erg_law_prepare(&law);
  double value = exp(erg_logpdf(&law, x));
  return isinf(value) ? 0 : value;
}

/* Differences the log of the smaller tail, which is nearly straight and keeps its digits. */
static double slope_in(int parameter, erg_law law, double x) {
  double lower = tail(law, x, false);
  bool upper = lower > 0.5;
  double shape = law.p[parameter];
  double step = 1e-4 * fmin(shape, sqrt(shape));
  law.p[parameter] = shape + step;
  double above = tail(law, x, upper);
  law.p[parameter] = shape - step;
  double below = tail(law, x, upper);
  if (above == 0 || below == 0)
    return 0;
  return (upper ? -1 : 1) * sqrt(above) * sqrt(below) * log(above / below) / (2 * step);
}

static erg_law gamma_law(double shape) {
  return (erg_law){.family = &erg_gamma, .p = {shape, 1}};
}

static erg_law student_law(double df) {
  return (erg_law){.family = &erg_student_t, .p = {df, 0, 1}};
}

static erg_law beta_law(double a, double b) {
  return (erg_law){.family = &erg_beta, .p = {a, b}};
}

double erg_gamma_lower(double shape, double x) {
  return tail(gamma_law(shape), x, false);
}

double erg_gamma_upper(double shape, double x) {
  return tail(gamma_law(shape), x, true);
}

double erg_gamma_lower_dshape(double shape, double x) {
  return slope_in(0, gamma_law(shape), x);
}

double erg_gamma_lower_dx(double shape, double x) {
  return density(gamma_law(shape), x);
}

double erg_student_lower(double df, double z) {
  return tail(student_law(df), z, false);
}

double erg_student_lower_ddf(double df, double z) {
  return slope_in(0, student_law(df), z);
}

double erg_student_lower_dz(double df, double z) {
  return density(student_law(df), z);
}

double erg_beta_lower(double a, double b, double x) {
  return tail(beta_law(a, b), x, false);
}

double erg_beta_lower_da(double a, double b, double x) {
  return slope_in(0, beta_law(a, b), x);
}

double erg_beta_lower_db(double a, double b, double x) {
  return slope_in(1, beta_law(a, b), x);
}

double erg_beta_lower_dx(double a, double b, double x) {
  return density(beta_law(a, b), x);
}
