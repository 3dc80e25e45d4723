/* The sequential test of whether a success probability is above or below a threshold, from Gandy,
 * Hahn and Ding (2020). By trial n, each boundary has been hit with chance at most
 * (epsilon / 2) n / (n + 1000) when the probability equals the threshold. */
#ifndef ERG_STATS_THRESHOLD_H
#define ERG_STATS_THRESHOLD_H

#include <stdint.h>

#include "base/arena.h"

typedef struct {
  double threshold, epsilon;
  /* At a look, at most `lower` successes decide for below and at least `upper` for above. */
  int64_t lower, upper;
  int64_t trials, last_look;
  double spent_lower, spent_upper;
  /* The chances of lower + 1, lower + 2, ... successes with no boundary hit yet, from `first`. */
  double *chance, *spare;
  size_t first, capacity, spare_capacity;
} erg_threshold_test;

erg_threshold_test erg_threshold_start(double threshold, double epsilon, erg_arena *arena);

/* Counts one trial, and returns whether the boundaries hold for it. A look costs time in proportion
 * to the gap between them, so a long run looks only each time that it has grown by 1 / 128. */
bool erg_threshold_advance(erg_threshold_test *test, erg_arena *arena);

#endif
