#include "target/constraint.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/elementwise.h"

constexpr double SIMPLEX_TOLERANCE = 1e-8;

/* The logistic function and its complement, each accurate in its own tail. */
typedef struct {
  double share;
  double rest;
} split;

static split split_at(double x) {
  double odds = exp(-fabs(x));
  double larger = 1 / (1 + odds);
  return x < 0 ? (split){odds * larger, larger} : (split){larger, odds * larger};
}

/* log(share) + weight * log(rest) */
static double log_split(split parts, double x, double weight) {
  double log_larger = log(x < 0 ? parts.rest : parts.share);
  return (1 + weight) * log_larger + (x < 0 ? x : -weight * x);
}

/* bound + gap, but never the bound itself. The gap's sign counts even when it is zero. */
static double beyond(double bound, double gap) {
  double value = bound + gap;
  return value != bound ? value : nextafter(bound, copysign(INFINITY, gap));
}

static double log_gap(double gap) {
  return log(fmin(fmax(gap, DBL_TRUE_MIN), DBL_MAX));
}

size_t erg_block_dim(const erg_block *block) {
  return block->count - (block->constraint == ERG_SIMPLEX);
}

/* Stick-breaking, shifted so that x = 0 gives equal shares. */
static double constrain_simplex(size_t count, const double *x, double *value) {
  double stick = 1;
  double log_jacobian = 0;
  for (size_t i = 0; i + 1 < count; i++) {
    double later = (double)(count - 1 - i);
    double shifted = x[i] - log(later);
    split parts = split_at(shifted);
    value[i] = beyond(0, stick * parts.share);
    stick *= parts.rest;
    log_jacobian += log_split(parts, shifted, later);
  }
  value[count - 1] = beyond(0, stick);
  return log_jacobian;
}

/* The slope is share * rest, or odds / (1 + odds)^2. One log serves many of those denominators. */
static double constrain_interval(const erg_block *block, const double *x, double *value) {
  double lo = block->lo, hi = block->hi, log_jacobian = 0, product = 1;
  for (size_t i = 0; i < block->count; i++)
    value[i] = -fabs(x[i]);
  erg_exp_each(block->count, value);
  for (size_t i = 0; i < block->count; i++) {
    double odds = value[i], gap = (hi - lo) * (odds / (1 + odds));
    value[i] = beyond(x[i] < 0 ? lo : hi, x[i] < 0 ? gap : -gap);
    log_jacobian -= fabs(x[i]);
    product *= 1 + odds;
    if (product > 1e300) {
      log_jacobian -= 2 * log(product);
      product = 1;
    }
  }
  return log_jacobian - 2 * log(product);
}

/* Each value lies exp(x) from its bound, which in an ordered block is the value before it. */
static double constrain_gaps(const erg_block *block, const double *x, double *value) {
  size_t first = block->constraint == ERG_ORDERED;
  memcpy(value, x, block->count * sizeof *value);
  erg_exp_each(block->count - first, value + first);
  double log_jacobian = 0;
  for (size_t i = first; i < block->count; i++) {
    if (block->constraint == ERG_BELOW)
      value[i] = beyond(block->hi, -value[i]);
    else
      value[i] = beyond(first ? value[i - 1] : block->lo, value[i]);
    log_jacobian += x[i];
  }
  return log_jacobian;
}

static bool all_finite(size_t count, const double *value) {
  bool finite = true;
  for (size_t i = 0; i < count; i++)
    finite &= fabs(value[i]) <= DBL_MAX;
  return finite;
}

double erg_constrain(const erg_block *block, const double *x, double *values) {
  double *value = values + block->offset;
  double log_jacobian = 0;
  if (block->constraint == ERG_REAL || block->constraint == ERG_DISCRETE)
    memcpy(value, x, block->count * sizeof *value);
  else if (block->constraint == ERG_INTERVAL)
    log_jacobian = constrain_interval(block, x, value);
  else if (block->constraint == ERG_SIMPLEX)
    log_jacobian = constrain_simplex(block->count, x, value);
  else
    log_jacobian = constrain_gaps(block, x, value);
  return all_finite(block->count, value) ? log_jacobian : -INFINITY;
}

static void unconstrain_simplex(size_t count, const double *value, double *x) {
  double stick = 0;
  for (size_t i = count - 1; i > 0; i--) {
    stick += value[i];
    x[i - 1] = log_gap(value[i - 1]) - log_gap(stick) + log((double)(count - i));
  }
}

void erg_unconstrain(const erg_block *block, const double *values, double *x) {
  const double *value = values + block->offset;
  if (block->constraint == ERG_SIMPLEX) {
    unconstrain_simplex(block->count, value, x);
    return;
  }
  for (size_t i = 0; i < block->count; i++) {
    if (block->constraint == ERG_ABOVE)
      x[i] = log_gap(value[i] - block->lo);
    else if (block->constraint == ERG_BELOW)
      x[i] = log_gap(block->hi - value[i]);
    else if (block->constraint == ERG_INTERVAL)
      x[i] = log_gap(value[i] - block->lo) - log_gap(block->hi - value[i]);
    else if (block->constraint == ERG_ORDERED && i > 0)
      x[i] = log_gap(value[i] - value[i - 1]);
    else
      x[i] = value[i];
  }
}

static void pull_back_simplex(size_t count, const double *x, const double *value,
                              const double *slope, double jacobian, double *gradient) {
  double pull = 0; /* of the values that share the rest of the stick */
  for (size_t i = count - 1; i > 0; i--) {
    double later = (double)(count - i);
    split parts = split_at(x[i - 1] - log(later));
    pull += slope[i] * value[i];
    gradient[i - 1] = parts.rest * (slope[i - 1] * value[i - 1] + jacobian) -
                      parts.share * (pull + jacobian * later);
  }
}

static void pull_back_interval(const erg_block *block, const double *value, const double *slope,
                               double jacobian, double *gradient) {
  double lo = block->lo, hi = block->hi;
  for (size_t i = 0; i < block->count; i++) {
    double rest = (hi - value[i]) / (hi - lo);
    gradient[i] = slope[i] * ((value[i] - lo) * rest) + jacobian * (2 * rest - 1);
  }
}

static void pull_back_ordered(size_t count, const double *x, const double *slope, double jacobian,
                              double *gradient) {
  double pull = 0;
  for (size_t i = count - 1; i > 0; i--) {
    pull += slope[i];
    gradient[i] = pull * exp(x[i]) + jacobian;
  }
  gradient[0] = pull + slope[0];
}

void erg_pull_back(const erg_block *block, const double *x, const double *values,
                   const double *value_gradient, double jacobian, double *gradient) {
  const double *value = values + block->offset;
  const double *slope = value_gradient + block->offset;
  switch (block->constraint) {
  case ERG_ABOVE:
  case ERG_BELOW: {
    double bound = block->constraint == ERG_ABOVE ? block->lo : block->hi;
    for (size_t i = 0; i < block->count; i++)
      gradient[i] = slope[i] * (value[i] - bound) + jacobian;
    break;
  }
  case ERG_INTERVAL:
    pull_back_interval(block, value, slope, jacobian, gradient);
    break;
  case ERG_ORDERED:
    pull_back_ordered(block->count, x, slope, jacobian, gradient);
    break;
  case ERG_SIMPLEX:
    pull_back_simplex(block->count, x, value, slope, jacobian, gradient);
    break;
  default:
    memcpy(gradient, slope, block->count * sizeof *gradient);
  }
}

bool erg_block_holds(const erg_block *block, const double *values, bool strictly) {
  const double *value = values + block->offset;
  double sum = 0;
  for (size_t i = 0; i < block->count; i++) {
    double lo = block->constraint == ERG_ORDERED && i > 0 ? value[i - 1] : block->lo;
    if (!isfinite(value[i]) || value[i] < lo || value[i] > block->hi)
      return false;
    if (strictly && (value[i] == lo || value[i] == block->hi))
      return false;
    sum += value[i];
  }
  return block->constraint != ERG_SIMPLEX || fabs(sum - 1) <= SIMPLEX_TOLERANCE;
}
