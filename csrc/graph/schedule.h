/* Puts a graph's nodes in an order of batches, so that a user's scalar loops run as vector code. */
#ifndef ERG_GRAPH_SCHEDULE_H
#define ERG_GRAPH_SCHEDULE_H

#include "base/poller.h"
#include "graph/graph.h"

typedef enum {
  ERG_BATCH_INPUTS,
  ERG_BATCH_SCALARS, /* any nodes, one after another */
  ERG_BATCH_VECTOR,  /* independent nodes with one operation and arity */
  ERG_BATCH_SCAN,    /* multiply-adds, each on the one before */
  ERG_BATCH_DENSE    /* one dense operation */
} erg_batch_kind;

typedef struct {
  erg_batch_kind kind;
  const erg_ref *nodes;
  size_t count;
} erg_batch;

typedef struct {
  uint32_t batch, lane;
} erg_place;

typedef struct {
  const erg_graph *graph;
  const uint32_t *uses;
  erg_batch *batches; /* each after those that it needs; the inputs are first */
  size_t batch_count;
  erg_place *places; /* by node */
} erg_schedule;

/* Constants get no place, nor does `root` if it is linear: its terms are summed where they fall. */
erg_schedule erg_schedule_graph(const erg_graph *graph, erg_ref root, erg_arena *arena,
                                erg_poller poller);

typedef enum {
  ERG_PATTERN_SAME,      /* one node in every lane */
  ERG_PATTERN_CONSTANTS, /* different constants */
  ERG_PATTERN_RUN,       /* neighbouring lanes of one batch */
  ERG_PATTERN_SCATTERED
} erg_pattern;

/* How the operands at `position` of some nodes, already placed, are laid out. */
erg_pattern erg_operand_pattern(const erg_schedule *schedule, const erg_ref *nodes, size_t count,
                                size_t position);

#endif
