#include "base/invert.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* Halley's method cubes the error, so a step this small is the last that matters. */
constexpr double LAST_STEP = 2e-5;
enum { HALLEY_STEPS = 30, BISECTIONS = 100 };

double erg_invert(erg_inversion problem, double probability, bool upper) {
  double x = problem.guess;
  for (int i = 0; i < HALLEY_STEPS + BISECTIONS; i++) {
    if (!(x > problem.lo && x < problem.hi) || i >= HALLEY_STEPS)
      x = 0.5 * problem.lo + 0.5 * problem.hi;
    if (x <= problem.lo || x >= problem.hi)
      break;
    erg_tail_point point = problem.at(problem.subject, x, upper);
    if ((point.tail < probability) != upper)
      problem.lo = x;
    else
      problem.hi = x;

    double miss = log(point.tail / probability);
    double step = (upper ? miss : -miss) * (point.tail / point.density);
    double bend = 0.5 * (step * point.slope + miss);
    double next = x + (fabs(bend) < 0.5 ? step / (1 + bend) : step);
    if (fabs(miss) + fabs(step * point.slope) < LAST_STEP || (next == x && fabs(miss) < 1))
      return next;
    x = next;
  }
  return fmin(fmax(x, problem.lo), problem.hi);
}

double erg_normal_quantile(double probability, bool upper) {
  double z = gsl_cdf_ugaussian_Pinv(probability);
  return upper ? -z : z;
}
