/* Arithmetic that builds a graph while it computes.
 *
 * A value is scale * node + offset, so that arithmetic with plain numbers adds no nodes, together
 * with the number that it has at the point being recorded. Constants fold. */
#ifndef ERG_GRAPH_VALUE_H
#define ERG_GRAPH_VALUE_H

#include "graph/graph.h"

typedef struct {
  erg_ref node; /* ERG_ONE for a constant, whose scale is 0 */
  double scale, offset;
  double number;
} erg_value;

/* A weighted sum that grows a term at a time. */
typedef struct {
  erg_term *terms;
  size_t count, capacity;
  double offset, number;
} erg_running_sum;

/* A graph under construction. */
typedef struct {
  erg_graph graph;
  /* 0 while every parameter is valid and NaN otherwise. It is added to the result, because an
   * invalid parameter rejects a point even if its density goes unused. */
  erg_running_sum validity;
  /* A support or a domain limits something other than a bare input, whose constraint would
   * usually keep it inside. */
  bool has_walls;
} erg_builder;

static inline erg_value erg_constant(double number) {
  return (erg_value){ERG_ONE, 0, number, number};
}

static inline erg_value erg_node_value(erg_ref node, double number) {
  return (erg_value){node, 1, 0, number};
}

static inline bool erg_is_constant(erg_value value) {
  return value.node == ERG_ONE;
}

/* The node that has this value. */
erg_ref erg_value_ref(erg_builder *builder, erg_value value);

erg_value erg_scale(erg_value a, double factor);
erg_value erg_shift(erg_value a, double amount);
erg_value erg_add(erg_builder *builder, erg_value a, erg_value b);
erg_value erg_subtract(erg_builder *builder, erg_value a, erg_value b);
erg_value erg_multiply(erg_builder *builder, erg_value a, erg_value b);
erg_value erg_divide(erg_builder *builder, erg_value a, erg_value b);
erg_value erg_square(erg_builder *builder, erg_value a);
erg_value erg_power(erg_builder *builder, erg_value a, erg_value b);
erg_value erg_unary(erg_builder *builder, erg_op op, erg_value a);
erg_value erg_binary(erg_builder *builder, erg_op op, erg_value a, erg_value b);
erg_value erg_ternary(erg_builder *builder, erg_op op, erg_value a, erg_value b, erg_value c);

/* x if a < b, else y. */
erg_value erg_if_less(erg_builder *builder, erg_value a, erg_value b, erg_value x, erg_value y);

/* Whether a value that is no constant is known never to be below zero. */
bool erg_is_nonnegative(const erg_builder *builder, erg_value a);

/* Makes points invalid where the value fails one of the ERG_OP_REQUIRE operations. */
void erg_require(erg_builder *builder, erg_op requirement, erg_value a);

void erg_sum_add(erg_builder *builder, erg_running_sum *sum, erg_value a);

/* Returns the total and empties the sum, which keeps its memory. */
erg_value erg_sum_take(erg_builder *builder, erg_running_sum *sum);

#endif
