#include "stats/threshold.h"

#include "base/cpu.h"

#define HALF_SPENT_AT 1000.0

erg_threshold_test erg_threshold_start(double threshold, double epsilon, erg_arena *arena) {
  erg_threshold_test test = {.threshold = threshold, .epsilon = epsilon, .lower = -1, .upper = 1};
  test.chance = erg_reserve(arena, NULL, &test.capacity, 1, sizeof *test.chance);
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

void erg_threshold_advance(erg_threshold_test *test, erg_arena *arena) {
  size_t last = (size_t)(test->upper - test->lower - 1);
  size_t capacity = test->spare_capacity;
  double *chance = erg_reserve(arena, test->spare, &capacity, last + 1, sizeof *chance);
  add_trial(test->chance + test->first, chance, last, test->threshold);
  test->spare = test->chance;
  test->spare_capacity = test->capacity;
  test->chance = chance;
  test->capacity = capacity;

  double trials = (double)++test->trials;
  double budget = test->epsilon / 2 * trials / (trials + HALF_SPENT_AT);
  size_t first = 0;
  while (last > first && test->spent_upper + chance[last] <= budget)
    test->spent_upper += chance[last--];
  while (first < last && test->spent_lower + chance[first] <= budget)
    test->spent_lower += chance[first++];
  test->upper = test->lower + (int64_t)last + 2;
  test->lower += (int64_t)first;
  test->first = first;
}
