#include "graph/simplify.h"

#include "graph/squares.h"
#include "graph/terms.h"

enum {
  SHARED_USES = 6,      /* a node used this often is worth computing something from, once */
  RECURRENCE_DEPTH = 12 /* few expressions are deeper than this, other than recurrences */
};

typedef struct {
  const erg_graph *from;
  erg_graph *to;
  uint32_t *uses;
  bool *absorbed;       /* a linear node that is written out in its one, linear, user */
  erg_ref *rewritten;   /* each node of `from` in `to` */
  erg_term_stack stack; /* over `from` */
  erg_term_list list;   /* over `to` */
  erg_squares squares;
} simplifier;

static void mark_absorbed(simplifier *self, erg_ref root) {
  const erg_graph *from = self->from;
  for (size_t ref = from->dim + 1; ref <= root; ref++) {
    const erg_node *node = &from->nodes[ref];
    if (!self->uses[ref] || node->op != ERG_OP_LINEAR)
      continue;
    for (size_t i = 0; i < node->term_count; i++) {
      erg_ref operand = erg_node_operand(from, node, i);
      self->absorbed[operand] =
          from->nodes[operand].op == ERG_OP_LINEAR && self->uses[operand] == 1;
    }
  }
}

static void flatten(simplifier *self, const erg_node *linear) {
  erg_terms_clear(&self->list);
  self->list.constant = linear->constant;
  erg_stack_push_terms(&self->stack, self->from, linear, 1);
  while (self->stack.count > 0) {
    erg_term term = self->stack.terms[--self->stack.count];
    const erg_node *node = &self->from->nodes[term.node];
    if (self->absorbed[term.node]) {
      self->list.constant += term.weight * node->constant;
      erg_stack_push_terms(&self->stack, self->from, node, term.weight);
    } else {
      erg_terms_add(&self->list, self->to, self->rewritten[term.node], term.weight);
    }
  }
}

/* The position of the one deep term among shallow ones, or the count if there is no such term. */
static size_t find_recurrent_term(const erg_graph *graph, const erg_term_list *list) {
  size_t found = list->count;
  for (size_t i = 0; i < list->count; i++) {
    if (graph->nodes[list->terms[i].node].depth < RECURRENCE_DEPTH)
      continue;
    if (found < list->count)
      return list->count;
    found = i;
  }
  return found;
}

/* Writes a step of a recurrence as factor * previous + rest. The factor and the rest can then be
 * computed for all steps at once, which leaves one operation a step to do in order. */
static erg_ref recurrence_step(erg_graph *graph, erg_term_list *list, size_t position) {
  erg_term recurrent = list->terms[position];
  for (size_t i = position; i + 1 < list->count; i++)
    list->terms[i] = list->terms[i + 1];
  erg_ref rest = erg_graph_linear(graph, list->constant, list->terms, list->count - 1);

  erg_node product = graph->nodes[recurrent.node];
  for (int side = 0; product.op == ERG_OP_MULTIPLY && side < 2; side++) {
    erg_term factor = {product.operand[side], recurrent.weight};
    const erg_node *factor_node = &graph->nodes[factor.node];
    if (factor_node->depth < RECURRENCE_DEPTH / 2 && factor_node->op != ERG_OP_CONSTANT) {
      erg_ref scaled = erg_graph_linear(graph, 0, &factor, 1);
      return erg_graph_apply(graph, ERG_OP_MULTIPLY_ADD, scaled, product.operand[1 - side], rest);
    }
  }
  erg_ref weight = erg_graph_constant(graph, recurrent.weight);
  return erg_graph_apply(graph, ERG_OP_MULTIPLY_ADD, weight, recurrent.node, rest);
}

static erg_ref rewrite_linear(simplifier *self, erg_ref ref, bool is_root) {
  erg_term_list *list = &self->list;
  flatten(self, &self->from->nodes[ref]);
  erg_fold_squares(&self->squares, list);
  size_t recurrent = find_recurrent_term(self->to, list);
  if (!is_root && recurrent < list->count && list->count > 1)
    return recurrence_step(self->to, list, recurrent);
  return erg_graph_linear(self->to, list->constant, list->terms, list->count);
}

static erg_ref apply(erg_graph *graph, erg_op op, erg_ref a, erg_ref b) {
  return erg_graph_apply(graph, op, a, b, ERG_ONE);
}

/* A shared factor is the second operand of a product, and the product with a square is fused. */
static erg_ref times_shared(erg_graph *graph, erg_ref a, erg_ref shared) {
  const erg_node *node = &graph->nodes[a];
  if (node->op == ERG_OP_SQUARE)
    return apply(graph, ERG_OP_SCALED_SQUARE, node->operand[0], shared);
  return apply(graph, ERG_OP_MULTIPLY, a, shared);
}

static bool is_shared(const simplifier *self, erg_ref ref) {
  return self->uses[ref] >= SHARED_USES && self->from->nodes[ref].op != ERG_OP_CONSTANT;
}

/* Whether a product or quotient has a factor that many others have too, and which is the other. */
static bool split_shared(simplifier *self, const erg_node *node, erg_ref *own, erg_ref *shared) {
  if (node->op != ERG_OP_MULTIPLY && node->op != ERG_OP_DIVIDE)
    return false;
  erg_ref a = node->operand[0];
  erg_ref b = node->operand[1];
  bool swap = node->op == ERG_OP_MULTIPLY && is_shared(self, a) && !is_shared(self, b);
  if (self->from->nodes[a].op == ERG_OP_CONSTANT || !(swap || is_shared(self, b)))
    return false;
  *own = self->rewritten[swap ? b : a];
  *shared = self->rewritten[swap ? a : b];
  if (node->op == ERG_OP_DIVIDE)
    *shared = apply(self->to, ERG_OP_DIVIDE, ERG_ONE, *shared);
  return true;
}

static erg_ref rewrite_elementwise(simplifier *self, const erg_node *node) {
  erg_ref own;
  erg_ref shared;
  if (split_shared(self, node, &own, &shared))
    return times_shared(self->to, own, shared);

  erg_ref first = node->operand[0];
  if (node->op == ERG_OP_SQUARE && self->uses[first] == 1 &&
      split_shared(self, &self->from->nodes[first], &own, &shared))
    return apply(self->to, ERG_OP_SCALED_SQUARE, own,
                 apply(self->to, ERG_OP_SQUARE, shared, ERG_ONE));

  const erg_ref *rewritten = self->rewritten;
  return erg_graph_apply(self->to, node->op, rewritten[first], rewritten[node->operand[1]],
                         rewritten[node->operand[2]]);
}

static erg_ref rewrite_dense(simplifier *self, const erg_node *node) {
  erg_term *terms = ERG_NEW(self->to->arena, erg_term, node->term_count);
  for (size_t i = 0; i < node->term_count; i++)
    terms[i].node = self->rewritten[erg_node_operand(self->from, node, i)];
  erg_ref ref = erg_graph_dense(self->to, node->op, node->detail, terms, node->term_count);
  self->to->arena->release(self->to->arena, terms);
  return ref;
}

static erg_ref rewrite(simplifier *self, erg_ref ref, bool is_root) {
  const erg_node *node = &self->from->nodes[ref];
  switch (node->op) {
  case ERG_OP_INPUT:
    return ref;
  case ERG_OP_CONSTANT:
    return erg_graph_constant(self->to, node->constant);
  case ERG_OP_LINEAR:
    return rewrite_linear(self, ref, is_root);
  case ERG_OP_NORM:
  case ERG_OP_GAUSSIAN:
    return rewrite_dense(self, node);
  default:
    return rewrite_elementwise(self, node);
  }
}

erg_ref erg_simplify(const erg_graph *from, erg_ref root, erg_graph *to, erg_poller poller) {
  erg_arena *arena = to->arena;
  simplifier self = {
      .from = from,
      .to = to,
      .uses = erg_graph_count_uses(from, root, arena),
      .absorbed = ERG_NEW(arena, bool, from->node_count),
      .rewritten = ERG_NEW(arena, erg_ref, from->node_count),
      .stack = {.arena = arena},
      .list = {.arena = arena},
      .squares = erg_squares_for(to),
  };
  for (size_t i = 0; i < from->matrix_count; i++)
    erg_graph_matrix(to, from->matrices[i]);
  mark_absorbed(&self, root);
  for (erg_ref ref = 1; ref <= root; ref++) {
    erg_poll_per_item(&poller, 1);
    if (self.uses[ref] && !self.absorbed[ref])
      self.rewritten[ref] = rewrite(&self, ref, ref == root);
  }
  return self.rewritten[root];
}
