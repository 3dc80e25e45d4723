/* Decides which batches can run inside a tiled loop (see erg_loop). */
#ifndef ERG_GRAPH_FUSION_H
#define ERG_GRAPH_FUSION_H

#include "graph/schedule.h"

typedef struct {
  double *weights; /* of its lanes in the result, padded; nullptr if it is not summed as a vector */
  bool local;      /* nothing outside its loop reads it */
  bool starts_loop; /* it is the first batch of a loop */
  uint32_t next;    /* the next batch of its loop, or 0 */
} erg_role;

typedef struct {
  erg_role *roles; /* by batch */
  /* The result is this, plus the weighted batches. */
  double constant;
  erg_term *terms;
  size_t term_count;
} erg_fusion;

/* Only the weights go in `arena`. */
erg_fusion erg_plan_fusion(const erg_schedule *schedule, erg_ref root, erg_arena *arena,
                           erg_arena *scratch);

#endif
