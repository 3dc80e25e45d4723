/* Bets that a kernel is not reversible.
 *
 * A reversible chain's path is as likely backwards as forwards, so any sum that changes sign when
 * the path is reversed is symmetric about 0. So is that sum scaled and clipped to [-1, 1]: unlike
 * a paired outcome it can be scaled up, however small the moves are. */
#ifndef ERG_STATS_REVERSAL_H
#define ERG_STATS_REVERSAL_H

#include "stats/paired.h"

/* For a pair of features, sums over the moves of a path. */
enum {
  ERG_FLOW_LEVEL,  /* the first's direction times the second's level; just its direction if same */
  ERG_FLOW_SPREAD, /* the first's direction times the second's distance from its centre */
  ERG_FLOW_SIZE,   /* the size of the first's move times the second's move */
  ERG_FLOWS
};

typedef struct {
  double sum, squares;       /* of the outcomes */
  double flow_squares, used; /* of the flows that were not 0, and their number */
  double scale;
} erg_flow_lane;

typedef struct {
  erg_bets bets; /* ERG_FLOWS lanes per pair */
  const erg_features *features;
  erg_pair *pairs;
  size_t pair_count;
  erg_flow_lane *lanes;
} erg_reversal;

erg_reversal erg_reversal_new(const erg_features *features, double least_stake, erg_arena *arena);

/* The start and the visited states are the path. References are not used. */
void erg_reversal_add(erg_reversal *self, const erg_replicate *replicate);

/* Brings each lane's z up to date, and scales the next outcomes by the flows so far. */
void erg_reversal_review(erg_reversal *self);

#endif
