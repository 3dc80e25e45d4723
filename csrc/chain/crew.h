/* Runs chains for a slice of time, on one thread or several. */
#ifndef ERG_CHAIN_CREW_H
#define ERG_CHAIN_CREW_H

#include "base/pulse.h"
#include "chain/chain.h"

enum { ERG_MOST_THREADS = 256 };

typedef struct {
  erg_chain **chains; /* taken up in this order */
  size_t count;
  size_t until;   /* the count of steps at which a chain is done */
  double seconds; /* after which chains stop where they are */
  size_t threads; /* the caller's included; with more than one, no step or poll may unwind */
  /* Called now and then on the caller's thread, also within a step. Returns false to stop;
   * a step that then takes too long is left for erg_chain_recover to undo. */
  bool (*poll)(void *context);
  void *context;
} erg_shift;

/* Every thread has ended when it returns. */
void erg_run_shift(const erg_shift *shift);

#endif
