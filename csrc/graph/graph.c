#include "graph/graph.h"

#include <string.h>

enum { FIRST_INDEX_SIZE = 256 };

static uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static uint64_t hash_node(const erg_graph *graph, const erg_node *node) {
  uint64_t hash = erg_hash_step(node->op, bits_of(node->constant));
  if (!erg_node_has_terms(node)) {
    hash = erg_hash_step(hash, node->operand[0] | (uint64_t)node->operand[1] << 32);
    return erg_hash_step(hash, node->operand[2]);
  }
  const erg_term *terms = graph->terms + node->first_term;
  for (size_t i = 0; i < node->term_count; i++)
    hash = erg_hash_step(erg_hash_step(hash, bits_of(terms[i].weight)), terms[i].node);
  return hash;
}

static bool same_node(const erg_graph *graph, const erg_node *a, const erg_node *b) {
  if (a->op != b->op || bits_of(a->constant) != bits_of(b->constant))
    return false;
  if (!erg_node_has_terms(a))
    return memcmp(a->operand, b->operand, sizeof a->operand) == 0;
  if (a->term_count != b->term_count || a->detail != b->detail)
    return false;
  const erg_term *left = graph->terms + a->first_term;
  const erg_term *right = graph->terms + b->first_term;
  for (size_t i = 0; i < a->term_count; i++)
    if (left[i].node != right[i].node || left[i].weight != right[i].weight)
      return false;
  return true;
}

/* The entry of the index that holds this node, or the free one where it belongs. */
static erg_index_entry *find_in_index(const erg_graph *graph, const erg_node *node) {
  size_t mask = graph->index_size - 1;
  uint32_t hash = (uint32_t)hash_node(graph, node);
  for (size_t place = hash & mask;; place = (place + 1) & mask) {
    erg_index_entry *entry = &graph->index[place];
    if (!entry->node)
      entry->hash = hash;
    if (!entry->node || (entry->hash == hash && same_node(graph, &graph->nodes[entry->node], node)))
      return entry;
  }
}

static void grow_index(erg_graph *graph) {
  size_t size = 2 * graph->index_size;
  erg_index_entry *larger = ERG_NEW(graph->arena, erg_index_entry, size);
  for (size_t old = 0; old < graph->index_size; old++) {
    erg_index_entry entry = graph->index[old];
    if (!entry.node)
      continue;
    size_t place = entry.hash & (size - 1);
    while (larger[place].node)
      place = (place + 1) & (size - 1);
    larger[place] = entry;
  }
  graph->arena->release(graph->arena, graph->index);
  graph->index = larger;
  graph->index_size = size;
}

/* Most nodes are the first to use their newest operand, and are filed with it. That is in the
 * cache, as the index of a large graph is not. */
static erg_ref *find_place(erg_graph *graph, const erg_node *node) {
  erg_ref newest = ERG_ONE;
  for (size_t i = 0, arity = erg_node_arity(node); i < arity; i++) {
    erg_ref operand = erg_node_operand(graph, node, i);
    newest = operand > newest ? operand : newest;
  }
  erg_ref *filed = &graph->nodes[newest].first_user;
  if (!*filed || same_node(graph, &graph->nodes[*filed], node))
    return filed;
  if (2 * graph->indexed > graph->index_size)
    grow_index(graph);
  erg_ref *place = &find_in_index(graph, node)->node;
  graph->indexed += !*place;
  return place;
}

static bool is_nonnegative(const erg_graph *graph, const erg_node *node) {
  switch (node->op) {
  case ERG_OP_EXP:
  case ERG_OP_SQUARE:
  case ERG_OP_ABS:
  case ERG_OP_INV_LOGIT:
  case ERG_OP_LOG1P_EXP:
    return true;
  case ERG_OP_MULTIPLY:
    return graph->nodes[node->operand[0]].nonnegative && graph->nodes[node->operand[1]].nonnegative;
  default:
    return false;
  }
}

static void derive_traits(const erg_graph *graph, erg_node *node) {
  erg_op op = node->op;
  node->nonnegative = is_nonnegative(graph, node);
  node->piecewise = op == ERG_OP_MIN || op == ERG_OP_MAX || op == ERG_OP_ABS || op == ERG_OP_SELECT;
  for (size_t i = 0; i < erg_node_arity(node); i++) {
    const erg_node *operand = &graph->nodes[erg_node_operand(graph, node, i)];
    node->piecewise |= operand->piecewise;
    if (operand->depth >= node->depth)
      node->depth = operand->depth + 1;
  }
}

static bool has_room(erg_graph *graph, size_t more) {
  if (graph->node_count + graph->term_count + graph->matrix_entries + more > ERG_GRAPH_LIMIT)
    graph->too_large = true;
  return !graph->too_large;
}

/* Returns the node's number, adding it if it is new. Its terms lie just past the graph's. */
static erg_ref intern(erg_graph *graph, erg_node node) {
  if (!has_room(graph, 1))
    return ERG_ONE;
  if (graph->node_count == graph->node_capacity)
    graph->nodes = erg_reserve(graph->arena, graph->nodes, &graph->node_capacity,
                               graph->node_count + 1, sizeof node);
  erg_ref *place = find_place(graph, &node);
  if (*place)
    return *place;
  derive_traits(graph, &node);
  graph->nodes[graph->node_count] = node;
  if (erg_node_has_terms(&node))
    graph->term_count += node.term_count;
  *place = (erg_ref)graph->node_count++;
  return *place;
}

static erg_ref intern_with_terms(erg_graph *graph, erg_node node, const erg_term *terms,
                                 size_t count) {
  if (!has_room(graph, count))
    return ERG_ONE;
  graph->terms = erg_reserve(graph->arena, graph->terms, &graph->term_capacity,
                             graph->term_count + count, sizeof *terms);
  memcpy(graph->terms + graph->term_count, terms, count * sizeof *terms);
  node.first_term = (uint32_t)graph->term_count;
  node.term_count = (uint32_t)count;
  return intern(graph, node);
}

void erg_graph_init(erg_graph *graph, erg_arena *arena, size_t dim) {
  *graph = (erg_graph){.arena = arena, .dim = dim, .index_size = FIRST_INDEX_SIZE};
  graph->index = ERG_NEW(arena, erg_index_entry, graph->index_size);
  graph->nodes = erg_reserve(arena, nullptr, &graph->node_capacity, dim + 64, sizeof(erg_node));
  graph->nodes[ERG_ONE] = (erg_node){.op = ERG_OP_CONSTANT, .constant = 1};
  for (size_t ref = 1; ref <= dim; ref++)
    graph->nodes[ref].op = ERG_OP_INPUT;
  graph->node_count = dim + 1;
}

void erg_graph_finish(erg_graph *graph) {
  graph->arena->release(graph->arena, graph->index);
  graph->index = nullptr;
}

erg_ref erg_graph_constant(erg_graph *graph, double value) {
  return value == 1 ? ERG_ONE : intern(graph, (erg_node){.op = ERG_OP_CONSTANT, .constant = value});
}

erg_ref erg_graph_apply(erg_graph *graph, erg_op op, erg_ref a, erg_ref b, erg_ref c) {
  return intern(graph, (erg_node){.op = op, .operand = {a, b, c}});
}

erg_ref erg_graph_linear(erg_graph *graph, double constant, const erg_term *terms, size_t count) {
  if (count == 0)
    return erg_graph_constant(graph, constant);
  if (count == 1 && constant == 0 && terms[0].weight == 1)
    return terms[0].node;
  /* Adding 0 turns -0 into 0, so that equal nodes have equal bits. */
  erg_node node = {.op = ERG_OP_LINEAR, .constant = constant + 0.0};
  return intern_with_terms(graph, node, terms, count);
}

uint32_t erg_graph_matrix(erg_graph *graph, erg_matrix matrix) {
  graph->matrix_entries += matrix.rows * matrix.columns;
  graph->matrices = erg_reserve(graph->arena, graph->matrices, &graph->matrix_capacity,
                                graph->matrix_count + 1, sizeof matrix);
  graph->matrices[graph->matrix_count] = matrix;
  return (uint32_t)graph->matrix_count++;
}

erg_ref erg_graph_dense(erg_graph *graph, erg_op op, uint32_t detail, const erg_term *terms,
                        size_t count) {
  return intern_with_terms(graph, (erg_node){.op = op, .detail = detail}, terms, count);
}

uint32_t *erg_graph_count_uses(const erg_graph *graph, erg_ref root, erg_arena *arena) {
  uint32_t *uses = ERG_NEW(arena, uint32_t, graph->node_count);
  uses[root] = 1;
  for (size_t ref = root; ref > graph->dim; ref--) {
    const erg_node *node = &graph->nodes[ref];
    size_t arity = uses[ref] ? erg_node_arity(node) : 0;
    for (size_t i = 0; i < arity; i++)
      uses[erg_node_operand(graph, node, i)]++;
  }
  return uses;
}
