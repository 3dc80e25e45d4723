/* What a sampler returned, copied to C once and then handed to a test. */
#ifndef ERG_BIND_IID_SAMPLE_H
#define ERG_BIND_IID_SAMPLE_H

#include <lua.h>

typedef struct {
  size_t count; /* at least 1 */
  double values[];
} erg_sample;

erg_sample *erg_check_sample(lua_State *L, int index);

void erg_open_sample(lua_State *L);

#endif
