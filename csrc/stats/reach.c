#include "stats/reach.h"

#include <math.h>

#include "base/cpu.h"

/* The reach is MARGIN times where a power-law tail puts a value exp(RARITY) times as rare as the
 * most extreme one. */
constexpr double MARGIN = 2.0;
constexpr double RARITY = 3.0;

static void insert(double *largest, double distance) {
  size_t place = ERG_EXTREMES - 1;
  for (; place > 0 && largest[place - 1] < distance; place--)
    largest[place] = largest[place - 1];
  largest[place] = distance;
}

/* Late in a sample hardly any value is a new extreme, and this loop vectorises. */
ERG_CLONED static size_t count_new(const erg_extremes *extremes, const double *values,
                                   size_t count) {
  size_t found = 0;
  for (size_t i = 0; i < count; i++) {
    double offset = values[i] - extremes->centre;
    found += (offset > extremes->above[ERG_EXTREMES - 1]) |
             (-offset > extremes->below[ERG_EXTREMES - 1]);
  }
  return found;
}

void erg_extremes_add(erg_extremes *extremes, const double *values, size_t count) {
  if (count_new(extremes, values, count) == 0)
    return;
  for (size_t i = 0; i < count; i++) {
    double offset = values[i] - extremes->centre;
    if (offset > extremes->above[ERG_EXTREMES - 1])
      insert(extremes->above, offset);
    else if (-offset > extremes->below[ERG_EXTREMES - 1])
      insert(extremes->below, -offset);
  }
}

/* Uses Hill's estimate of the tail's exponent. */
static double extrapolate(const double *largest) {
  double threshold = largest[ERG_EXTREMES - 1];
  if (threshold == 0)
    return INFINITY;
  double exponent = 0;
  for (size_t i = 0; i < ERG_EXTREMES - 1; i++)
    exponent += log(largest[i] / threshold) / (ERG_EXTREMES - 1);
  return MARGIN * largest[0] * exp(RARITY * exponent);
}

void erg_guess_reach(const erg_extremes *extremes, double *below, double *above) {
  /* With no value at all on one side, the centre is an atom at the edge: mirror the other side. */
  const double *lower = extremes->below[0] > 0 ? extremes->below : extremes->above;
  const double *upper = extremes->above[0] > 0 ? extremes->above : extremes->below;
  *below = extrapolate(lower) + fmax(0, -extremes->centre);
  *above = extrapolate(upper) + fmax(0, extremes->centre);
}
