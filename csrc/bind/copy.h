/* Deep copies of users' states and data. Metatables, shared parts and cycles are kept; functions
 * and userdata are not copied. */
#ifndef ERG_BIND_COPY_H
#define ERG_BIND_COPY_H

#include <lua.h>
#include <stdint.h>

/* What a copy saw on its way. */
typedef struct {
  uint64_t fingerprint; /* equal for equal contents */
  double not_finite;    /* a NaN or an infinity among the values, or else 0 */
} erg_scan;

/* Pushes a copy of the value at `index`. `scan` may be nullptr. */
void erg_push_copy(lua_State *L, int index, erg_scan *scan);

uint64_t erg_hash_string(lua_State *L, int index);

#endif
