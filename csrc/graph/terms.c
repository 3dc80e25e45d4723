#include "graph/terms.h"

void erg_terms_add(erg_term_list *list, const erg_graph *graph, erg_ref node, double weight) {
  if (graph->nodes[node].op == ERG_OP_CONSTANT) {
    list->constant += weight * graph->nodes[node].constant;
    return;
  }
  list->position = erg_reserve(list->arena, list->position, &list->position_capacity,
                               (size_t)node + 1, sizeof *list->position);
  uint32_t position = list->position[node];
  if (position < list->count && list->terms[position].node == node) {
    list->terms[position].weight += weight;
    return;
  }
  list->terms =
      erg_reserve(list->arena, list->terms, &list->capacity, list->count + 1, sizeof(erg_term));
  list->position[node] = (uint32_t)list->count;
  list->terms[list->count++] = (erg_term){node, weight};
}

void erg_stack_push_terms(erg_term_stack *stack, const erg_graph *graph, const erg_node *linear,
                          double weight) {
  stack->terms = erg_reserve(stack->arena, stack->terms, &stack->capacity,
                             stack->count + linear->term_count, sizeof(erg_term));
  for (size_t i = linear->term_count; i-- > 0;) {
    erg_term term = graph->terms[linear->first_term + i];
    stack->terms[stack->count++] = (erg_term){term.node, weight * term.weight};
  }
}
