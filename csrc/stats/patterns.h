/* Faults that leave R-hat and the effective size looking well. */
#ifndef ERG_STATS_PATTERNS_H
#define ERG_STATS_PATTERNS_H

#include <stdint.h>

#include "stats/summary.h"

typedef struct {
  double least, greatest;
  size_t not_finite;   /* draws */
  size_t still_chains; /* chains whose value never changes */
  size_t period;       /* of a chain that goes round one cycle; 0 if none does */
  size_t twins[2];     /* two chains that move in step, counting from 1; 0 if none do */
} erg_patterns;

/* `scratch` has room for `chains->count` items. */
erg_patterns erg_find_patterns(const erg_chains *chains, uint32_t *scratch);

#endif
