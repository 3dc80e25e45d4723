/* Reading one column of every chain into one array. */
#ifndef ERG_BIND_FIT_COLUMNS_H
#define ERG_BIND_FIT_COLUMNS_H

#include <lua.h>

#include "base/draws.h"
#include "stats/summary.h"

typedef struct {
  erg_draws *draws; /* of each chain */
  size_t columns;
  erg_chains chains; /* the column that was gathered last */
} erg_columns;

/* Takes the array of draws at `index`: at least one, none empty, all equally wide. */
erg_columns erg_check_columns(lua_State *L, int index, erg_arena *arena);

/* Fills `source->chains.values` and polls. */
void erg_gather_column(lua_State *L, erg_columns *source, size_t column);

#endif
