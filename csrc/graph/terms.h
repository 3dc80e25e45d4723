/* Writing nested sums out as one list of terms, each node once. */
#ifndef ERG_GRAPH_TERMS_H
#define ERG_GRAPH_TERMS_H

#include "graph/graph.h"

typedef struct {
  erg_arena *arena;
  double constant;
  erg_term *terms;
  size_t count, capacity;
  uint32_t *position; /* by node: where in `terms` it may be */
  size_t position_capacity;
} erg_term_list;

static inline void erg_terms_clear(erg_term_list *list) {
  list->constant = 0;
  list->count = 0;
}

/* Adds weight * node. A weight of zero is kept, since zero times NaN is NaN. */
void erg_terms_add(erg_term_list *list, const erg_graph *graph, erg_ref node, double weight);

/* Terms that wait to be written out; deep sums would overflow the C stack. */
typedef struct {
  erg_arena *arena;
  erg_term *terms;
  size_t count, capacity;
} erg_term_stack;

/* Pushes the terms of a linear node times `weight`, the first on top. */
void erg_stack_push_terms(erg_term_stack *stack, const erg_graph *graph, const erg_node *linear,
                          double weight);

#endif
