/* Testing by betting.
 *
 * A lane yields one outcome per replicate. It lies in [-1, 1], and for a correct sampler it has
 * mean 0 given the past. Each lane's starting wealth is split among several stakes, and each
 * outcome multiplies a stake's wealth by 1 + stake * outcome. The total starts at 1 and is a
 * non-negative supermartingale, so it ever reaches 1 / level with chance at most level (Ville). */
#ifndef ERG_STATS_BETS_H
#define ERG_STATS_BETS_H

#include "base/arena.h"

enum { ERG_STAKES = 12 };

typedef struct {
  size_t lanes;
  double stakes[ERG_STAKES];
  double *weight;  /* each lane's starting wealth */
  double *wealth;  /* lanes x ERG_STAKES */
  double *outcome; /* of the replicate in hand */
  double *z;       /* each lane's mean outcome, in standard errors; its owner keeps this */
} erg_bets;

/* Stakes run from `least_stake` to nearly 1, in both directions. */
erg_bets erg_bets_new(size_t lanes, double least_stake, erg_arena *arena);

/* The weights of all lanes must add up to at most 1. */
void erg_bets_endow(erg_bets *bets, size_t lane, double weight);

/* Settles every bet on `outcome`. */
void erg_bets_settle(erg_bets *bets);

/* Call it at least every hundred replicates: it also drops wealth that would soon underflow. */
double erg_bets_wealth(erg_bets *bets);

/* How much better the z values fit "one lane has mean `effect`" than "none has any", by a normal
 * approximation. It only decides when to stop with a pass, so the error bound does not rest on it.
 */
double erg_bets_doubt(const erg_bets *bets, double effect);

#endif
