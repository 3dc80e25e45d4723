/* An expression graph: a flat list of nodes, each after its operands. Equal nodes are shared. */
#ifndef ERG_GRAPH_GRAPH_H
#define ERG_GRAPH_GRAPH_H

#include <stdint.h>

#include "base/arena.h"
#include "graph/operations.h"

/* The most nodes, terms and matrix entries that a graph may have, counted together. */
enum { ERG_GRAPH_LIMIT = 16000000 };

/* A node's number. Node 0 is the constant 1, and nodes 1 .. dim are the inputs. */
typedef uint32_t erg_ref;
enum { ERG_ONE = 0 };

typedef struct {
  erg_ref node;
  double weight; /* unused by a dense operation */
} erg_term;

typedef struct {
  uint32_t op : 6;
  uint32_t piecewise : 1;   /* it may be constant over a whole region */
  uint32_t nonnegative : 1; /* known never to be below zero */
  uint32_t depth : 24;      /* the longest path from an input */
  union {
    erg_ref operand[3];
    struct {
      uint32_t first_term, term_count;
      uint32_t detail; /* a norm's matrix; a Gaussian's dimension */
    };
  };
  erg_ref first_user; /* the first node whose newest operand this is, or 0 */
  double constant;    /* of a constant or a linear node */
} erg_node;

static_assert(ERG_OP_COUNT <= 64, "a node has six bits for its operation");

typedef struct {
  const double *entries; /* row after row */
  size_t rows, columns;
} erg_matrix;

/* The hash spares a search, and the growth of the index, from fetching nodes that are not in cache.
 */
typedef struct {
  erg_ref node; /* 0 marks a free entry */
  uint32_t hash;
} erg_index_entry;

typedef struct {
  erg_arena *arena;
  size_t dim;
  erg_node *nodes;
  size_t node_count, node_capacity;
  erg_term *terms;
  size_t term_count, term_capacity;
  erg_matrix *matrices;
  size_t matrix_count, matrix_capacity, matrix_entries;
  erg_index_entry *index; /* the other nodes, open-addressed by content */
  size_t index_size, indexed;
  /* Set at the limit. From then on nothing is added, and every new node is ERG_ONE. */
  bool too_large;
} erg_graph;

void erg_graph_init(erg_graph *graph, erg_arena *arena, size_t dim);

/* Gives back the memory that only adding nodes needs. */
void erg_graph_finish(erg_graph *graph);

erg_ref erg_graph_constant(erg_graph *graph, double value);

/* Operands that `op` does not take are ERG_ONE. */
erg_ref erg_graph_apply(erg_graph *graph, erg_op op, erg_ref a, erg_ref b, erg_ref c);

/* `terms` must not point into the graph, and holds no constants. */
erg_ref erg_graph_linear(erg_graph *graph, double constant, const erg_term *terms, size_t count);

/* The entries must outlive the graph. */
uint32_t erg_graph_matrix(erg_graph *graph, erg_matrix matrix);

erg_ref erg_graph_dense(erg_graph *graph, erg_op op, uint32_t detail, const erg_term *terms,
                        size_t count);

static inline bool erg_node_has_terms(const erg_node *node) {
  return node->op == ERG_OP_LINEAR || erg_op_is_dense(node->op);
}

static inline size_t erg_node_arity(const erg_node *node) {
  return erg_node_has_terms(node) ? node->term_count : (size_t)erg_op_operands(node->op);
}

static inline erg_ref erg_node_operand(const erg_graph *graph, const erg_node *node, size_t i) {
  return erg_node_has_terms(node) ? graph->terms[node->first_term + i].node : node->operand[i];
}

/* For each node up to `root`, how often the nodes that `root` needs use it; 1 for `root`. */
uint32_t *erg_graph_count_uses(const erg_graph *graph, erg_ref root, erg_arena *arena);

static inline uint64_t erg_hash_step(uint64_t hash, uint64_t bits) {
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29);
}

#endif
