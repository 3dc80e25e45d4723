/* Features as userdata, and blocks of replicates as they come from the replicate loop. */
#ifndef ERG_BIND_EXPECT_FEATURES_H
#define ERG_BIND_EXPECT_FEATURES_H

#include <lauxlib.h>

#include "stats/features.h"

#define ERG_FEATURES "ergodic.features"

/* The features of a block: replicates x rows x features. */
typedef struct {
  size_t replicates, visited, references;
  size_t stride; /* from one replicate to the next */
  double *values;
  uint8_t *bins;
} erg_feature_block;

/* Takes the block at `index`, made by the plan at `index + 1`. */
erg_feature_block erg_check_feature_block(lua_State *L, int index, const erg_features *features,
                                          erg_arena *arena);

#endif
