/* Making a chain's or a replicate's streams current while its closures run. */
#ifndef ERG_BIND_STREAMS_H
#define ERG_BIND_STREAMS_H

#include "bind/context.h"

#define ERG_STREAMS "ergodic.streams"

/* Closures draw from ours and from math.random, and a seed replays both. */
typedef struct {
  erg_stream own;
  erg_stream lua_random;
} erg_streams;

erg_streams erg_streams_derive(uint64_t seed, const char *purpose, uint64_t number);
erg_streams erg_current_streams(const erg_context *context);
void erg_set_current_streams(erg_context *context, const erg_streams *streams);

/* lua_call with `streams` current and `context->thread` set. Afterwards, also on an error,
 * `streams` has advanced and the caller's streams are back. The callee cannot yield. */
void erg_call_with_streams(lua_State *L, erg_context *context, erg_streams *streams, int arguments,
                           int results);

#endif
