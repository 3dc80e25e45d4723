/* One chain: its move, its position, and what it keeps of its steps. */
#ifndef ERG_CHAIN_CHAIN_H
#define ERG_CHAIN_CHAIN_H

#include "base/draws.h"
#include "chain/audit.h"
#include "chain/move.h"

/* A row of draws starts with the log density and the acceptance rate, or with all of NUTS's. */
enum { ERG_PLAIN_COLUMNS = 2, ERG_NUTS_COLUMNS = 7 };

typedef struct erg_chain erg_chain;
struct erg_chain {
  erg_position position;
  erg_move *move;
  size_t warmup;
  size_t thin;
  size_t steps;         /* taken so far, warm-up included */
  erg_step_tally tally; /* of the steps after warm-up */
  double warmup_seconds;
  double sampling_seconds;
  bool failed; /* a move met a density that is not finite */

  /* Each of these may be nullptr. */
  erg_draws *draws;
  size_t most_rows; /* the chain pauses when the draws have this many; they must have room */
  size_t sampler_columns;
  erg_draws *proposals; /* a row per draw: accepted or not, the values before, those proposed */
  erg_audit *audit;
  void (*on_commit)(erg_chain *chain);

  /* The position after the last whole step. */
  erg_position committed;
};

/* Sets up the position, with all its values 0. The caller fills in the rest. */
void erg_chain_init(erg_chain *chain, erg_arena *arena, erg_target *density, size_t size);

/* Makes the position the one that erg_chain_recover returns to. */
void erg_chain_commit(erg_chain *chain);

/* Undoes a step that an error cut short, if there was one. */
void erg_chain_recover(erg_chain *chain);

/* Steps until `steps` reaches `until`. Returns false if it stopped early, because it failed, or its
 * audit or its draws are full. */
bool erg_chain_advance(erg_chain *chain, size_t until);

void erg_chain_transfer(erg_chain *chain, erg_archive *archive);

#endif
