/* If the values have mean 0 and stake * value > -1, the product of 1 + stake * value is a
 * martingale with mean 1. So is its average over stakes, which by Ville's inequality ever reaches
 * 1 / level with chance at most `level`. A lower bound on the product needs only the tally:
 * log(1 + y) >= y - curvature(loss) y^2 for y >= -loss. */
#include "stats/mean_test.h"

#include <math.h>

enum { STAKES = 16 };
constexpr double LARGEST_STAKE = 0.9; /* the share of its wealth that a bet can lose on one value */
constexpr double STAKE_RATIO = 0.6;

void erg_tally_add(erg_tally *tally, const double *values, size_t count) {
  erg_tally next = *tally;
  if (next.count == 0 && count > 0)
    next.lowest = next.highest = values[0];
  for (size_t i = 0; i < count; i++) {
    double value = values[i];
    next.sum += value;
    next.squares += value * value;
    next.lowest = value < next.lowest ? value : next.lowest;
    next.highest = value > next.highest ? value : next.highest;
  }
  next.count += (double)count;
  *tally = next;
}

double erg_tally_standard_error(const erg_tally *tally) {
  double spread = tally->squares - tally->sum * tally->sum / tally->count;
  return sqrt(fmax(0, spread) / (tally->count * fmax(1, tally->count - 1)));
}

double erg_tally_suspicion(const erg_tally *tally) {
  if (tally->sum == 0)
    return 1;
  return erfc(fabs(tally->sum) / tally->count / erg_tally_standard_error(tally) * M_SQRT1_2);
}

static double curvature(double loss) {
  if (loss < 1e-4)
    return 0.5 + fmax(0, loss);
  return (-log1p(-loss) - loss) / (loss * loss);
}

/* Bets in the direction of the sum. `reach` is the furthest a value can go the other way, and
 * `worst` the furthest that one did. */
static double wealth(const erg_tally *tally, double reach, double worst) {
  if (reach <= 0)
    return INFINITY;
  double total = 0;
  double stake = LARGEST_STAKE / reach;
  for (int i = 0; i < STAKES; i++) {
    total += exp(stake * (fabs(tally->sum) - stake * curvature(stake * worst) * tally->squares));
    stake *= STAKE_RATIO;
  }
  return total / (2 * STAKES);
}

double erg_tally_p_value(const erg_tally *tally, double below, double above) {
  if (tally->sum == 0)
    return 1;
  double won =
      tally->sum > 0 ? wealth(tally, below, -tally->lowest) : wealth(tally, above, tally->highest);
  return won > 1 ? 1 / won : 1;
}
