/* The sequential test of whether a success probability is above or below a threshold, from Gandy,
 * Hahn and Ding (2020). By trial n, each boundary has been hit with chance at most
 * (epsilon / 2) n / (n + 1000) when the probability equals the threshold. */
#ifndef ERG_STATS_THRESHOLD_H
#define ERG_STATS_THRESHOLD_H

#include <stdint.h>

#include "base/arena.h"

typedef struct {
  double threshold, epsilon;
  /* After `trials`, at most `lower` successes decide for below and at least `upper` for above. */
  int64_t trials, lower, upper;
  double spent_lower, spent_upper;
  /* The chances of lower + 1, lower + 2, ... successes with no boundary hit yet, from `first`. */
  double *chance, *spare;
  size_t first, capacity, spare_capacity;
} erg_threshold_test;

erg_threshold_test erg_threshold_start(double threshold, double epsilon, erg_arena *arena);

/* Moves the boundaries on by one trial, in time proportional to the gap between them. */
void erg_threshold_advance(erg_threshold_test *test, erg_arena *arena);

#endif
