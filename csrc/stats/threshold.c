#include "stats/threshold.h"

#include <float.h>
#include <gsl/gsl_randist.h>
#include <string.h>

#include "base/cpu.h"
#include "base/linalg.h"

constexpr double HALF_SPENT_AT = 1000.0;

enum { LOOK_AT_EACH_UNTIL = 32768, LOOKS_PER_LENGTH = 128 };

erg_threshold_test erg_threshold_start(double threshold, double epsilon, erg_arena *arena) {
  erg_threshold_test test = {.threshold = threshold, .epsilon = epsilon, .lower = -1, .upper = 1};
  test.chance = erg_reserve(arena, nullptr, &test.capacity, 1, sizeof *test.chance);
  test.chance[0] = 1;
  return test;
}

ERG_CLONED static void add_trial(const double *restrict from, double *restrict to, size_t count,
                                 double success) {
  to[0] = from[0] * (1 - success);
  for (size_t i = 1; i < count; i++)
    to[i] = from[i] * (1 - success) + from[i - 1] * success;
  to[count] = from[count - 1] * success;
}

/* The numbers of successes in `trials` whose chances are not lost in the rounding of epsilon. */
static void likely_successes(const erg_threshold_test *test, unsigned trials, unsigned *least,
                             unsigned *most) {
  double negligible = test->epsilon * DBL_EPSILON / trials;
  *least = *most = (unsigned)(test->threshold * trials);
  while (*least > 0 && gsl_ran_binomial_pdf(*least - 1, test->threshold, trials) > negligible)
    --*least;
  while (*most < trials && gsl_ran_binomial_pdf(*most + 1, test->threshold, trials) > negligible)
    ++*most;
}

/* Brings the chances up to date, and returns the position of the last. */
static size_t add_trials(erg_threshold_test *test, unsigned trials, erg_arena *arena) {
  unsigned least = 0;
  unsigned most = 1;
  if (trials > 1)
    likely_successes(test, trials, &least, &most);
  size_t count = (size_t)(test->upper - test->lower - 1);
  size_t size = count + most - least;
  size_t capacity = test->spare_capacity;
  double *chance = erg_reserve(arena, test->spare, &capacity, size, sizeof *chance);
  const double *before = test->chance + test->first;
  if (trials == 1) {
    add_trial(before, chance, count, test->threshold);
  } else {
    memset(chance, 0, size * sizeof *chance);
    for (unsigned k = least; k <= most; k++)
      erg_axpy(count, gsl_ran_binomial_pdf(k, test->threshold, trials), before, chance + k - least);
  }
  test->lower += least;
  test->spare = test->chance;
  test->spare_capacity = test->capacity;
  test->chance = chance;
  test->capacity = capacity;
  return size - 1;
}

bool erg_threshold_advance(erg_threshold_test *test, erg_arena *arena) {
  int64_t since_look = ++test->trials - test->last_look;
  if (test->trials > LOOK_AT_EACH_UNTIL && since_look < test->trials / LOOKS_PER_LENGTH)
    return false;
  test->last_look = test->trials;
  size_t last = add_trials(test, (unsigned)since_look, arena);
  const double *chance = test->chance;

  double trials = (double)test->trials;
  double budget = test->epsilon / 2 * trials / (trials + HALF_SPENT_AT);
  size_t first = 0;
  while (last > first && test->spent_upper + chance[last] <= budget)
    test->spent_upper += chance[last--];
  while (first < last && test->spent_lower + chance[first] <= budget)
    test->spent_lower += chance[first++];
  test->upper = test->lower + (int64_t)last + 2;
  test->lower += (int64_t)first;
  test->first = first;
  return true;
}
