/* Lets Ctrl-C and a host's count hook stop long work in the core. */
#ifndef ERG_BIND_POLLER_H
#define ERG_BIND_POLLER_H

#include "base/poller.h"
#include "bind/context.h"

static inline void erg_poll_state(void *L) {
  erg_poll(L);
}

static inline erg_poller erg_poller_of(lua_State *L) {
  return (erg_poller){.poll = erg_poll_state, .context = L};
}

#endif
