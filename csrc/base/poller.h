/* How long work in the core lets its caller stop it. */
#ifndef ERG_BASE_POLLER_H
#define ERG_BASE_POLLER_H

#include <stddef.h>

typedef struct {
  void (*poll)(void *context); /* may not return; nullptr for work that cannot be stopped */
  void *context;
  size_t items; /* since the last poll */
} erg_poller;

/* For loops over the rows of a dim x dim matrix that take about dim^2 operations a row. */
static inline void erg_poll_per_row(erg_poller poller, size_t dim) {
  enum { FEWEST_ROWS = 128 };
  if (dim >= FEWEST_ROWS && poller.poll)
    poller.poll(poller.context);
}

/* For passes over many items that each take tens of nanoseconds. */
static inline void erg_poll_per_item(erg_poller *poller, size_t count) {
  enum { ITEMS_PER_POLL = 4096 };
  for (poller->items += count; poller->items >= ITEMS_PER_POLL; poller->items -= ITEMS_PER_POLL)
    if (poller->poll)
      poller->poll(poller->context);
}

#endif
