#include "dist/family.h"

#include <float.h>
#include <string.h>

#include "dist/families.h"

const erg_domain erg_finite = {-DBL_MAX, DBL_MAX, false, "finite"};
const erg_domain erg_positive = {DBL_TRUE_MIN, DBL_MAX, false, "positive and finite"};
const erg_domain erg_nonnegative = {0, DBL_MAX, false, "finite and at least 0"};
const erg_domain erg_probability = {0, 1, false, "from 0 to 1"};
const erg_domain erg_count = {0, DBL_MAX, true, "a whole number, at least 0"};
const erg_domain erg_extended_real = {-INFINITY, INFINITY, false, "a number"};

ERG_VECTORISED static size_t count_inside(erg_domain domain, size_t count, const double *values) {
  size_t inside = 0;
  for (size_t i = 0; i < count; i++)
    inside += erg_domain_has(&domain, values[i]);
  return inside;
}

bool erg_domain_has_all(const erg_domain *domain, size_t count, const double *values) {
  return count_inside(*domain, count, values) == count;
}

const erg_family *const erg_families[] = {&erg_normal,          &erg_lognormal,
                                          &erg_cauchy,          &erg_logistic,
                                          &erg_laplace,         &erg_truncated_normal,
                                          &erg_uniform,         &erg_integer,
                                          &erg_exponential,     &erg_weibull,
                                          &erg_gamma,           &erg_inverse_gamma,
                                          &erg_chisq,           &erg_beta,
                                          &erg_student_t,       &erg_poisson,
                                          &erg_poisson_log,     &erg_bernoulli,
                                          &erg_bernoulli_logit, &erg_binomial,
                                          &erg_binomial_logit,  &erg_negative_binomial,
                                          &erg_geometric,       nullptr};

const erg_family *erg_find_family(const char *name) {
  const erg_family *const *family = erg_families;
  while (*family && strcmp((*family)->name, name) != 0)
    family++;
  return *family;
}

double erg_tail(const erg_law *law, double x, bool upper) {
  bool discrete = law->family->discrete;
  if (isnan(x))
    return x;
  if (x >= law->hi)
    return upper ? 0 : 1;
  if (discrete ? x < law->lo : x <= law->lo)
    return upper ? 1 : 0;
  return law->family->tail(law, discrete ? floor(x) : x, upper);
}

double erg_law_quantile(const erg_law *law, double probability, bool upper) {
  if (law->family->discrete)
    return erg_invert_discrete(law, probability, upper);
  upper ^= probability > 0.5;
  probability = erg_smaller_tail(probability);
  if (probability == 0)
    return upper ? law->hi : law->lo;
  return law->family->inverse(law, probability, upper);
}
