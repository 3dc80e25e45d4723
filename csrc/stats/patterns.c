#include "stats/patterns.h"

#include <math.h>

#include "base/cpu.h"

/* Chance alone repeats a cycle this often, or matches this many moves, less than once in 1e9. */
enum { FEWEST_CYCLES = 8, FEWEST_MOVES = 40 };

/* Each chain is compared with this many after it, which keeps the cost linear in the chains. */
enum { NEIGHBOURS = 16 };

/* In standard errors for independent moves. Moves are correlated, which can double the error. */
constexpr double TWIN_THRESHOLD = 11.0;

/* The length less the longest prefix that is also a suffix (Knuth, Morris and Pratt). */
static size_t shortest_period(const double *x, size_t length, uint32_t *border) {
  border[0] = 0;
  for (size_t i = 1, matched = 0; i < length; i++) {
    while (matched > 0 && x[i] != x[matched])
      matched = border[matched - 1];
    if (x[i] == x[matched])
      matched++;
    border[i] = (uint32_t)matched;
  }
  return length - border[length - 1];
}

static void find_cycles(const erg_chains *chains, uint32_t *scratch, erg_patterns *found) {
  const double *chain = chains->values;
  for (size_t i = 0; i < chains->chains; chain += chains->lengths[i++]) {
    size_t length = chains->lengths[i], period = shortest_period(chain, length, scratch);
    if (period == 1)
      found->still_chains++;
    else if (length >= FEWEST_MOVES && length / period >= FEWEST_CYCLES)
      found->period = period;
  }
}

ERG_CLONED static void note_directions(const double *x, size_t steps, int8_t *directions) {
  for (size_t i = 0; i < steps; i++)
    directions[i] = (int8_t)((x[i + 1] > x[i]) - (x[i + 1] < x[i]));
}

/* Chains that share random numbers go up and down together, even from different starts. Chains that
 * drift or swing alike agree two steps apart as well, so that agreement is taken off. */
ERG_CLONED static bool move_in_step(const int8_t *a, const int8_t *b, size_t steps) {
  int32_t together = 0, apart = 0, both_moved = 0, unlike = 0;
  for (size_t i = 0; i + 2 < steps; i++) {
    together += a[i] * b[i];
    apart += a[i] * b[i + 2];
    both_moved += a[i] & b[i] & 1;
    unlike += a[i] != b[i];
  }
  if (both_moved < FEWEST_MOVES)
    return false;
  double excess = (double)together - apart;
  return excess > (unlike == 0 ? 1 : TWIN_THRESHOLD) * sqrt(both_moved);
}

static void find_twins(const erg_chains *chains, int8_t *directions, erg_patterns *found) {
  size_t steps = chains->shortest - 1;
  const double *chain = chains->values;
  for (size_t b = 0; b < chains->chains; chain += chains->lengths[b++]) {
    note_directions(chain, steps, directions + b * steps);
    for (size_t a = b > NEIGHBOURS ? b - NEIGHBOURS : 0; a < b; a++) {
      if (move_in_step(directions + a * steps, directions + b * steps, steps)) {
        found->twins[0] = a + 1;
        found->twins[1] = b + 1;
        return;
      }
    }
  }
}

erg_patterns erg_find_patterns(const erg_chains *chains, uint32_t *scratch) {
  erg_patterns found = {.least = INFINITY, .greatest = -INFINITY};
  for (size_t i = 0; i < chains->count; i++) {
    double value = chains->values[i];
    found.not_finite += !isfinite(value);
    found.least = value < found.least ? value : found.least;
    found.greatest = value > found.greatest ? value : found.greatest;
  }
  find_cycles(chains, scratch, &found);
  find_twins(chains, (int8_t *)scratch, &found);
  return found;
}
