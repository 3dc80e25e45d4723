#include "graph/squares.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  FEWEST_SQUARES = 8,
  MOST_COLUMNS = 512, /* folding takes columns^2 operations a square */
  MOST_NESTED = 16,   /* sums inside a form that are written out */
  FEW_COLUMNS = 4     /* up to here, rows are left as nodes, to share vectors with other groups */
};

/* A square among the terms of a sum. Those with equal keys probably fold together. */
typedef struct {
  uint64_t key;
  erg_term term;
} candidate;

/* The squares of one group, as a triangular matrix whose last column is the constant's. */
typedef struct {
  erg_term *columns;
  size_t size;
  double *triangle;
  double *row;
  erg_ref factor;
  bool negative;
} fold;

erg_squares erg_squares_for(erg_graph *graph) {
  return (erg_squares){graph, {.arena = graph->arena}, {.arena = graph->arena}};
}

static bool is_square(const erg_graph *graph, erg_term term) {
  erg_op op = graph->nodes[term.node].op;
  return (op == ERG_OP_SQUARE || op == ERG_OP_SCALED_SQUARE) && isfinite(term.weight);
}

/* The factor beside the square; a plain square's is ERG_ONE. */
static erg_ref factor_of(const erg_graph *graph, erg_term square) {
  return graph->nodes[square.node].operand[1];
}

/* Fills `form` with what the square squares. */
static void expand(erg_squares *self, erg_term square) {
  const erg_graph *graph = self->graph;
  erg_term term = {graph->nodes[square.node].operand[0], 1};
  erg_terms_clear(&self->form);
  for (size_t nested = 0;; term = self->stack.terms[--self->stack.count]) {
    const erg_node *node = &graph->nodes[term.node];
    if (node->op == ERG_OP_LINEAR && node->term_count < MOST_COLUMNS && nested++ < MOST_NESTED) {
      self->form.constant += term.weight * node->constant;
      erg_stack_push_terms(&self->stack, graph, node, term.weight);
    } else {
      erg_terms_add(&self->form, graph, term.node, term.weight);
    }
    if (self->stack.count == 0)
      return;
  }
}

static uint64_t key_of(erg_squares *self, erg_term square) {
  expand(self, square);
  uint64_t key = erg_hash_step(square.weight < 0, factor_of(self->graph, square));
  for (size_t i = 0; i < self->form.count; i++)
    key = erg_hash_step(key, self->form.terms[i].node);
  return key;
}

static int by_key(const void *left, const void *right) {
  const candidate *a = left;
  const candidate *b = right;
  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;
  return (a->term.node > b->term.node) - (a->term.node < b->term.node);
}

/* Loads the square as the group's next row, if it truly belongs to the group. */
static bool load_row(erg_squares *self, fold *group, erg_term square) {
  expand(self, square);
  const erg_term_list *form = &self->form;
  if (form->count + 1 != group->size || (square.weight < 0) != group->negative ||
      factor_of(self->graph, square) != group->factor)
    return false;
  double root = sqrt(fabs(square.weight));
  for (size_t i = 0; i < group->size; i++) {
    bool is_constant = i == form->count;
    if (!is_constant && form->terms[i].node != group->columns[i].node)
      return false;
    group->row[i] = root * (is_constant ? form->constant : form->terms[i].weight);
    /* The rotations square these. */
    if (group->row[i] != 0 && !(fabs(group->row[i]) > 1e-140 && fabs(group->row[i]) < 1e140))
      return false;
  }
  return true;
}

/* Rotates a row into the triangle (Givens), using the row up. */
static void absorb_row(size_t size, double *triangle, double *row) {
  for (size_t j = 0; j < size; j++) {
    double *pivot_row = triangle + j * size;
    double length = sqrt(pivot_row[j] * pivot_row[j] + row[j] * row[j]);
    if (row[j] == 0 || length == 0)
      continue;
    double cosine = pivot_row[j] / length;
    double sine = row[j] / length;
    pivot_row[j] = length;
    for (size_t k = j + 1; k < size; k++) {
      double upper = pivot_row[k];
      pivot_row[k] = cosine * upper + sine * row[k];
      row[k] = cosine * row[k] - sine * upper;
    }
  }
}

/* Folds each half apart and then joins them, so that rounding errors grow like the logarithm of
 * the count, as in pairwise summation. Squares that do not fit the group go back into the sum. */
static void absorb_squares(erg_squares *self, fold *group, const candidate *members, size_t count,
                           double *triangle, erg_term_list *sum) {
  size_t size = group->size;
  if (count <= 8 * size) {
    for (size_t i = 0; i < count; i++) {
      if (load_row(self, group, members[i].term))
        absorb_row(size, triangle, group->row);
      else
        erg_terms_add(sum, self->graph, members[i].term.node, members[i].term.weight);
    }
    return;
  }
  erg_arena *arena = self->graph->arena;
  double *second = ERG_NEW(arena, double, size *size);
  absorb_squares(self, group, members, count / 2, triangle, sum);
  absorb_squares(self, group, members + count / 2, count - count / 2, second, sum);
  for (size_t j = 0; j < size; j++)
    absorb_row(size, triangle, second + j * size);
  arena->release(arena, second);
}

static void add_times_factor(erg_graph *graph, const fold *group, erg_op op, erg_ref node,
                             erg_term_list *sum) {
  erg_ref product = erg_graph_apply(graph, op, node, group->factor, ERG_ONE);
  erg_terms_add(sum, graph, product, group->negative ? -1 : 1);
}

static void add_rows(erg_graph *graph, const fold *group, erg_term_list *sum) {
  size_t last = group->size - 1;
  for (size_t j = 0; j < last; j++) {
    const double *row = group->triangle + j * group->size;
    for (size_t k = j; k < last; k++)
      group->columns[k].weight = row[k];
    erg_ref form = erg_graph_linear(graph, row[last], group->columns + j, last - j);
    add_times_factor(graph, group, group->factor == ERG_ONE ? ERG_OP_SQUARE : ERG_OP_SCALED_SQUARE,
                     form, sum);
  }
  double residual = group->triangle[last * group->size + last];
  erg_terms_add(sum, graph, group->factor, (group->negative ? -1 : 1) * residual * residual);
}

static void add_norm(erg_graph *graph, const fold *group, erg_term_list *sum) {
  uint32_t matrix =
      erg_graph_matrix(graph, (erg_matrix){group->triangle, group->size, group->size});
  erg_ref norm = erg_graph_dense(graph, ERG_OP_NORM, matrix, group->columns, group->size);
  add_times_factor(graph, group, ERG_OP_MULTIPLY, norm, sum);
}

static void fold_group(erg_squares *self, const candidate *members, size_t count,
                       erg_term_list *sum) {
  erg_graph *graph = self->graph;
  size_t size = self->form.count + 1;
  fold group = {.columns = ERG_NEW(graph->arena, erg_term, size),
                .size = size,
                .triangle = ERG_NEW(graph->arena, double, size *(size + 1)),
                .factor = factor_of(graph, members[0].term),
                .negative = members[0].term.weight < 0};
  group.row = group.triangle + size * size;
  memcpy(group.columns, self->form.terms, (size - 1) * sizeof(erg_term));
  absorb_squares(self, &group, members, count, group.triangle, sum);
  if (size <= FEW_COLUMNS)
    add_rows(graph, &group, sum);
  else
    add_norm(graph, &group, sum);
}

static bool is_worth_folding(erg_squares *self, const candidate *members, size_t count) {
  if (count < 2)
    return false;
  expand(self, members[0].term);
  return self->form.count > 0 && self->form.count < MOST_COLUMNS && count > self->form.count;
}

void erg_fold_squares(erg_squares *self, erg_term_list *sum) {
  const erg_graph *graph = self->graph;
  size_t count = 0;
  for (size_t i = 0; i < sum->count; i++)
    count += is_square(graph, sum->terms[i]);
  if (count < FEWEST_SQUARES)
    return;

  /* The other terms go back at once; that only ever moves one towards the front. */
  candidate *candidates = ERG_NEW(graph->arena, candidate, count);
  size_t term_count = sum->count;
  sum->count = count = 0;
  for (size_t i = 0; i < term_count; i++) {
    erg_term term = sum->terms[i];
    if (is_square(graph, term))
      candidates[count++] = (candidate){key_of(self, term), term};
    else
      erg_terms_add(sum, graph, term.node, term.weight);
  }

  qsort(candidates, count, sizeof *candidates, by_key);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && candidates[end].key == candidates[first].key)
      end++;
    if (is_worth_folding(self, candidates + first, end - first))
      fold_group(self, candidates + first, end - first, sum);
    else
      for (size_t i = first; i < end; i++)
        erg_terms_add(sum, graph, candidates[i].term.node, candidates[i].term.weight);
  }
  graph->arena->release(graph->arena, candidates);
}
