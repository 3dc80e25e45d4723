#include "stats/sequential.h"

#include <math.h>

/* A look goes on with chance at most `onward`, so each look can afford 1 / onward times the
 * threshold of the one before and still spend only level / stages. */
erg_decision erg_sequential_decision(double level, int stages, int stage, double adjusted) {
  double first_threshold = level / stages;
  double onward = pow(first_threshold, 1.0 / stages);
  double threshold = first_threshold / pow(onward, stage - 1);
  if (adjusted <= threshold)
    return ERG_DECIDE_FAIL;
  if (adjusted > onward + threshold || stage >= stages)
    return ERG_DECIDE_PASS;
  return ERG_DECIDE_CONTINUE;
}
