/* No one step suits every density, so a claim stands if a central difference at any step agrees
 * with it. It falls only if none does, and two successive ones agree with each other. */
#include "target/slope.h"

#include <float.h>
#include <math.h>

enum { STEPS = 10, LIKELIEST_STEP = 4 };

constexpr double AGREEMENT = 1e-3;
/* A discrepancy counts if it is this many times the doubt about the difference. */
constexpr double CLEARLY = 30;

typedef struct {
  double slope;
  double doubt; /* from rounding, and from a bend between the two sides */
  bool flat;
} difference;

/* The step is 10^-(step + 1) of the coordinate's size. */
static difference difference_at(erg_target *target, double *x, double centre, size_t i, int step) {
  double at = x[i];
  double nudge = pow(10, -(step + 1)) * (at == 0 ? 1 : fabs(at));
  x[i] = at + nudge;
  double rise = target->eval(target, x, nullptr) - centre;
  x[i] = at - nudge;
  double fall = centre - target->eval(target, x, nullptr);
  x[i] = at;
  bool flat = rise == 0 && fall == 0;
  double rounding = (flat ? FLT_EPSILON : DBL_EPSILON) * fabs(centre);
  return (difference){.slope = (rise + fall) / (2 * nudge),
                      .doubt = (fabs(rise - fall) + rounding) / nudge,
                      .flat = flat};
}

static bool agrees(difference measured, double claimed) {
  return isfinite(claimed) && fabs(measured.slope - claimed) <= AGREEMENT * fabs(claimed);
}

bool erg_refutes_slope(erg_target *target, double *x, double log_density, size_t i, double claimed,
                       double *slope) {
  difference measured[STEPS];
  bool always_flat = true;
  for (int tried = 0; tried < STEPS; tried++) {
    int step = (LIKELIEST_STEP + tried) % STEPS;
    measured[step] = difference_at(target, x, log_density, i, step);
    if (agrees(measured[step], claimed))
      return false;
    always_flat = always_flat && measured[step].flat;
  }

  double least_doubt = INFINITY;
  for (int step = 1; step < STEPS; step++) {
    double doubt = measured[step].doubt + fabs(measured[step].slope - measured[step - 1].slope);
    /* A density in single precision is flat over small steps, whatever its slope. */
    if (doubt < least_doubt && (always_flat || !measured[step].flat)) {
      least_doubt = doubt;
      *slope = measured[step].slope;
    }
  }
  return isfinite(least_doubt) &&
         (!isfinite(claimed) || fabs(*slope - claimed) > CLEARLY * least_doubt);
}
