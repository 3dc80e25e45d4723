#include "stats/calibration.h"

#include <math.h>

typedef struct {
  double low, middle, high;
} landmarks;

static landmarks landmarks_of(erg_fitted fit) {
  size_t tail = fit.count / 10;
  return (landmarks){fit.sorted[tail], fit.sorted[fit.count / 2], fit.sorted[fit.count - 1 - tail]};
}

static double compare(double a, double b) {
  return (a > b) - (a < b);
}

/* 0 also when both are the same infinity. */
static double distance(double x, double middle) {
  return x == middle ? 0 : fabs(x - middle);
}

/* Between -1 and 1: high just below the middle and in the upper tail, where right skew puts mass.
 */
static double skew_score(double x, landmarks marks) {
  return compare(x, marks.low) - compare(x, marks.middle) + compare(x, marks.high);
}

static void add_contrasts(double truth, erg_fitted fit, landmarks marks, double *contrasts) {
  double true_distance = distance(truth, marks.middle);
  double true_skew = skew_score(truth, marks);
  double sums[ERG_CONTRASTS] = {};
  for (size_t i = 0; i < fit.count; i++) {
    double draw = fit.sorted[i];
    sums[ERG_CONTRAST_LOCATION] += compare(draw, truth);
    sums[ERG_CONTRAST_SPREAD] += compare(distance(draw, marks.middle), true_distance);
    sums[ERG_CONTRAST_SKEW] += compare(skew_score(draw, marks), true_skew);
  }
  for (int kind = 0; kind < ERG_CONTRASTS; kind++)
    contrasts[kind] += sums[kind] / (2 * (double)fit.count);
}

void erg_calibration_contrasts(double truth, erg_fitted first, erg_fitted second,
                               double contrasts[ERG_CONTRASTS]) {
  for (int kind = 0; kind < ERG_CONTRASTS; kind++)
    contrasts[kind] = 0;
  add_contrasts(truth, first, landmarks_of(second), contrasts);
  add_contrasts(truth, second, landmarks_of(first), contrasts);
}
