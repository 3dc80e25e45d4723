/* Quantiles of discrete families. */
#include "base/invert.h"
#include "dist/families.h"

/* A relative margin far above the error of any tail, mass or closed form. */
constexpr double CLEAR = 1e-7;

typedef struct {
  const erg_law *law;
  double probability;
  bool upper;
} count_goal;

static bool reaches(const count_goal *goal, double k) {
  double tail = erg_tail(goal->law, k, goal->upper);
  return goal->upper ? tail <= goal->probability : tail >= goal->probability;
}

/* Steps away from the guess in doubling strides, then bisects. */
static double least_reaching(const count_goal *goal, double guess) {
  double stride = 1 + floor(fabs(guess) * DBL_EPSILON);
  double below = guess - stride;
  double above = guess;
  if (reaches(goal, guess)) {
    while (below >= goal->law->lo && below < above && reaches(goal, below)) {
      above = below;
      stride *= 2;
      below = fmax(below - stride, goal->law->lo - 1);
    }
  } else {
    do {
      below = above;
      above = fmin(above + stride, goal->law->hi);
      stride *= 2;
    } while (above < goal->law->hi && !reaches(goal, above));
  }
  for (;;) {
    double middle = floor(0.5 * below + 0.5 * above);
    if (middle <= below || middle >= above)
      return above;
    if (reaches(goal, middle))
      above = middle;
    else
      below = middle;
  }
}

/* Takes one tail just outside the guess and adds masses to it, which cost less than more tails.
 * Returns NaN unless it soon finds the answer, by a margin that rounding cannot explain. */
static double walk_inwards(const count_goal *goal, double guess) {
  enum { MOST_STEPS = 3 };
  double tail = erg_tail(goal->law, goal->upper ? guess : guess - 1, goal->upper);
  for (int step = 0; step < MOST_STEPS && tail < goal->probability * (1 - CLEAR); step++) {
    double k = goal->upper ? guess - step : guess + step;
    tail += exp(erg_logpdf(goal->law, k));
    if (tail > goal->probability * (1 + CLEAR))
      return k;
  }
  return NAN;
}

double erg_invert_discrete(const erg_law *law, double probability, bool upper) {
  double rounding = 0;
  if (probability > 0.5) {
    probability = 1 - probability;
    upper = !upper;
    rounding = DBL_EPSILON / 4;
  }
  if (probability == 0)
    return upper && erg_tail(law, law->lo, true) > 0 ? law->hi : law->lo;
  double slack = probability * ERG_TIE_TOLERANCE + rounding;
  count_goal goal = {law, upper ? probability + slack : probability - slack, upper};
  double near = law->family->inverse(law, goal.probability, upper);
  double guess = fmin(fmax(floor(near + 0.5), law->lo), fmin(law->hi, DBL_MAX));
  if (law->family->inverts_quickly) {
    bool is_clear = fabs(near - guess) < 0.5 - CLEAR * (1 + fabs(near) + fabs(law->lo));
    return is_clear ? guess : least_reaching(&goal, guess);
  }
  double found = guess < 1e15 ? walk_inwards(&goal, guess) : NAN;
  return isnan(found) ? least_reaching(&goal, guess) : found;
}

/* The Cornish-Fisher expansion. */
double erg_guess_count(double mean, double sd, double skewness, double probability, bool upper) {
  double z = erg_normal_quantile(probability, upper);
  return mean + sd * (z + skewness * (z * z - 1) / 6);
}
