/* What a sampler returned, copied to C once and then handed to a test. */
#ifndef ERG_BIND_IID_SAMPLE_H
#define ERG_BIND_IID_SAMPLE_H

#include <lua.h>

typedef struct {
  size_t count; /* at least 1 */
  double values[];
} erg_sample;

/* Copies `count` items, after the first `start`, of the array at `index`, with booleans as 0 and 1.
 * At one that is no number from `lowest` to `highest`, pushes nil and its position and returns
 * false. */
bool erg_read_sampled(lua_State *L, int index, size_t start, size_t count, double lowest,
                      double highest, double *values);

erg_sample *erg_check_sample(lua_State *L, int index);

void erg_open_sample(lua_State *L);

#endif
