/* Alike nodes at the same distance from the inputs are independent, and make a batch. Nodes that
 * hang off a recurrence are each at a different such distance, but at the same distance from the
 * result; so whatever the first rule leaves alone goes by that distance, as late as possible. */
#include "graph/schedule.h"

#include <stdlib.h>

enum {
  SHORTEST_VECTOR = 4,
  SHORTEST_PART = 8,    /* a batch is split into parts no shorter than this */
  SHORTEST_GATHER = 16, /* for cheap operations, shorter gathers lose to scalar code */
  SHORTEST_SCAN = 8,
  LONG_BROADCAST = 64,    /* this many users of one operand deserve their own batch */
  MOST_LINEAR_GATHERS = 3 /* past this, a sum is quicker a row at a time */
};

typedef struct {
  uint64_t key;
  erg_ref node;
} keyed;

typedef struct {
  erg_schedule schedule;
  const erg_graph *graph;
  erg_arena *arena;
  erg_poller poller;
  size_t batch_capacity;
  erg_ref *placed; /* the nodes of all batches, end to end */
  size_t placed_count;
  erg_ref *next_step; /* the multiply-add that best continues a node's recurrence, or 0 */
  uint32_t *tally;    /* by node, zero between uses */
  keyed *keys;        /* room for a level */
  erg_ref *part;      /* likewise */
} scheduler;

static bool is_placed(const scheduler *self, erg_ref ref) {
  return self->schedule.places[ref].batch != 0 || self->graph->nodes[ref].depth == 0;
}

static void place(scheduler *self, erg_batch_kind kind, const erg_ref *nodes, size_t count) {
  erg_poll_per_item(&self->poller, count);
  erg_schedule *schedule = &self->schedule;
  bool extends = kind == ERG_BATCH_SCALARS &&
                 schedule->batches[schedule->batch_count - 1].kind == ERG_BATCH_SCALARS;
  if (!extends) {
    schedule->batches = erg_reserve(self->arena, schedule->batches, &self->batch_capacity,
                                    schedule->batch_count + 1, sizeof(erg_batch));
    schedule->batches[schedule->batch_count++] =
        (erg_batch){kind, self->placed + self->placed_count, 0};
  }
  uint32_t number = (uint32_t)schedule->batch_count - 1;
  for (size_t i = 0; i < count; i++) {
    schedule->places[nodes[i]] = (erg_place){number, (uint32_t)schedule->batches[number].count++};
    self->placed[self->placed_count++] = nodes[i];
  }
}

erg_pattern erg_operand_pattern(const erg_schedule *schedule, const erg_ref *nodes, size_t count,
                                size_t position) {
  const erg_graph *graph = schedule->graph;
  erg_ref first = erg_node_operand(graph, &graph->nodes[nodes[0]], position);
  erg_place start = schedule->places[first];
  bool same = true;
  bool constants = true;
  bool run = true;
  for (size_t i = 0; i < count && (same || constants || run); i++) {
    erg_ref operand = erg_node_operand(graph, &graph->nodes[nodes[i]], position);
    bool is_constant = graph->nodes[operand].op == ERG_OP_CONSTANT;
    erg_place found = schedule->places[operand];
    same &= operand == first;
    constants &= is_constant;
    run &= !is_constant && found.batch == start.batch && found.lane == start.lane + i;
  }
  if (same)
    return ERG_PATTERN_SAME;
  if (constants)
    return ERG_PATTERN_CONSTANTS;
  return run ? ERG_PATTERN_RUN : ERG_PATTERN_SCATTERED;
}

/* Places alike nodes as one vector, unless scalar code would be quicker. */
static void offer_vector(scheduler *self, const erg_ref *nodes, size_t count) {
  if (count < SHORTEST_VECTOR)
    return;
  const erg_node *first = &self->graph->nodes[nodes[0]];
  size_t arity = erg_node_arity(first);
  size_t gathers = 0;
  for (size_t i = 0; i < arity; i++)
    gathers += erg_operand_pattern(&self->schedule, nodes, count, i) == ERG_PATTERN_SCATTERED;
  if (!erg_op_is_costly(first->op) && count < (gathers > 0 ? SHORTEST_GATHER : SHORTEST_PART))
    return;
  if (gathers > MOST_LINEAR_GATHERS && 2 * gathers > arity)
    return;
  place(self, ERG_BATCH_VECTOR, nodes, count);
}

static int by_key(const void *left, const void *right) {
  const keyed *a = left;
  const keyed *b = right;
  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;
  return (a->node > b->node) - (a->node < b->node);
}

static void sort_keys(keyed *keys, size_t count) {
  size_t sorted = 1;
  while (sorted < count && by_key(&keys[sorted - 1], &keys[sorted]) < 0)
    sorted++;
  if (sorted < count)
    qsort(keys, count, sizeof *keys, by_key);
}

static size_t run_length(const keyed *keys, size_t count) {
  size_t length = 1;
  while (length < count && keys[length].key == keys[0].key)
    length++;
  return length;
}

static void offer_keyed(scheduler *self, const keyed *keys, size_t count) {
  for (size_t i = 0; i < count; i++)
    self->part[i] = keys[i].node;
  offer_vector(self, self->part, count);
}

static erg_ref operand_of(const scheduler *self, keyed entry, size_t position) {
  return erg_node_operand(self->graph, &self->graph->nodes[entry.node], position);
}

/* Mixes into each key where its operand comes from: a constant, one popular node, or a batch. */
static void key_by_source(scheduler *self, keyed *keys, size_t count, size_t position) {
  erg_poll_per_item(&self->poller, count);
  for (size_t i = 0; i < count; i++)
    self->tally[operand_of(self, keys[i], position)]++;
  for (size_t i = 0; i < count; i++) {
    erg_ref operand = operand_of(self, keys[i], position);
    size_t users = self->tally[operand];
    uint64_t source = (uint64_t)self->schedule.places[operand].batch + 1;
    if (self->graph->nodes[operand].op == ERG_OP_CONSTANT)
      source = 0;
    else if (users >= LONG_BROADCAST || (users >= SHORTEST_PART && 5 * users >= count))
      source = (uint64_t)operand << 32;
    keys[i].key = erg_hash_step(keys[i].key, source);
  }
  for (size_t i = 0; i < count; i++)
    self->tally[operand_of(self, keys[i], position)] = 0;
}

/* Splits nodes with one operation into parts whose operands line up. Short parts stay together. */
static void offer_alike(scheduler *self, keyed *keys, size_t count) {
  size_t arity = erg_node_arity(&self->graph->nodes[keys[0].node]);
  for (size_t position = 0; position < arity; position++)
    key_by_source(self, keys, count, position);
  sort_keys(keys, count);

  size_t left_over = 0;
  for (size_t first = 0, length = 0; first < count; first += length) {
    length = run_length(keys + first, count - first);
    if (length >= SHORTEST_PART)
      offer_keyed(self, keys + first, length);
    for (size_t i = 0; length < SHORTEST_PART && i < length; i++)
      keys[left_over++] = (keyed){0, keys[first + i].node};
  }
  sort_keys(keys, left_over);
  offer_keyed(self, keys, left_over);
}

/* Places the recurrence that starts here as one scan, as far as its other operands are ready. */
static void offer_scan(scheduler *self, erg_ref start) {
  size_t count = 0;
  for (erg_ref step = start; step && !is_placed(self, step); step = self->next_step[step]) {
    const erg_node *node = &self->graph->nodes[step];
    if (!is_placed(self, node->operand[0]) || !is_placed(self, node->operand[2]))
      break;
    self->part[count++] = step;
  }
  if (count >= SHORTEST_SCAN)
    place(self, ERG_BATCH_SCAN, self->part, count);
}

/* The nodes of a level are independent of each other. */
static void place_level(scheduler *self, const erg_ref *level, size_t size) {
  const erg_node *nodes = self->graph->nodes;
  size_t count = 0;
  for (size_t i = 0; size >= SHORTEST_VECTOR && i < size; i++) {
    const erg_node *node = &nodes[level[i]];
    if (!is_placed(self, level[i]) && !erg_op_is_dense(node->op))
      self->keys[count++] = (keyed){erg_node_arity(node) * ERG_OP_COUNT + node->op, level[i]};
  }
  sort_keys(self->keys, count);
  for (size_t first = 0, length = 0; first < count; first += length) {
    length = run_length(self->keys + first, count - first);
    if (length >= SHORTEST_VECTOR)
      offer_alike(self, self->keys + first, length);
  }

  for (size_t i = 0; i < size; i++) {
    erg_op op = nodes[level[i]].op;
    if (op == ERG_OP_MULTIPLY_ADD)
      offer_scan(self, level[i]);
    if (!is_placed(self, level[i]))
      place(self, erg_op_is_dense(op) ? ERG_BATCH_DENSE : ERG_BATCH_SCALARS, &level[i], 1);
  }
}

/* Nodes in order of their level; those of level i are from starts[i] up to starts[i + 1]. */
typedef struct {
  erg_ref *nodes;
  uint32_t *starts;
  size_t count, widest;
} levels;

/* A level of 0 leaves a node out. */
static levels sort_by_level(const uint32_t *level_of, size_t end, erg_arena *arena) {
  levels sorted = {.nodes = ERG_NEW(arena, erg_ref, end)};
  for (size_t ref = 0; ref < end; ref++)
    if (level_of[ref] >= sorted.count)
      sorted.count = (size_t)level_of[ref] + 1;
  sorted.starts = ERG_NEW(arena, uint32_t, sorted.count + 2);
  for (size_t ref = 0; ref < end; ref++)
    sorted.starts[level_of[ref] + 2] += level_of[ref] > 0;
  for (size_t level = 2; level < sorted.count + 2; level++) {
    if (sorted.starts[level] > sorted.widest)
      sorted.widest = sorted.starts[level];
    sorted.starts[level] += sorted.starts[level - 1];
  }
  for (size_t ref = 0; ref < end; ref++)
    if (level_of[ref] > 0)
      sorted.nodes[sorted.starts[level_of[ref] + 1]++] = (erg_ref)ref;
  return sorted;
}

/* Marks the nodes that have enough alike ones at their depth to fill a vector. */
static bool *find_early(const erg_graph *graph, const uint32_t *depths, size_t end,
                        erg_arena *arena) {
  bool *early = ERG_NEW(arena, bool, end);
  levels sorted = sort_by_level(depths, end, arena);
  for (size_t level = 1; level < sorted.count; level++) {
    const erg_ref *nodes = sorted.nodes + sorted.starts[level];
    size_t size = sorted.starts[level + 1] - sorted.starts[level];
    if (size < SHORTEST_PART)
      continue;
    uint32_t alike[ERG_OP_COUNT] = {};
    for (size_t i = 0; i < size; i++)
      alike[graph->nodes[nodes[i]].op]++;
    for (size_t i = 0; i < size; i++)
      early[nodes[i]] = alike[graph->nodes[nodes[i]].op] >= SHORTEST_PART;
  }
  return early;
}

/* Early nodes, and all that they need, go by depth; the others follow, furthest from the result
 * first. No node is further from the result than the graph is deep. */
static uint32_t *assign_levels(const scheduler *self, size_t end) {
  const erg_graph *graph = self->graph;
  uint32_t *level = ERG_NEW(self->arena, uint32_t, end);
  uint32_t deepest = 0;
  for (size_t ref = 0; ref < end; ref++) {
    level[ref] = self->schedule.uses[ref] ? graph->nodes[ref].depth : 0;
    deepest = level[ref] > deepest ? level[ref] : deepest;
  }
  bool *early = find_early(graph, level, end, self->arena);
  uint32_t *height = ERG_NEW(self->arena, uint32_t, end);
  for (size_t ref = end; ref-- > 0;) {
    const erg_node *node = &graph->nodes[ref];
    for (size_t i = 0; level[ref] > 0 && i < erg_node_arity(node); i++) {
      erg_ref operand = erg_node_operand(graph, node, i);
      early[operand] |= early[ref];
      if (height[operand] <= height[ref])
        height[operand] = height[ref] + 1;
    }
    if (level[ref] > 0 && !early[ref])
      level[ref] = 2 * deepest - height[ref];
  }
  return level;
}

/* Returns the length of the longest recurrence. */
static size_t link_recurrences(scheduler *self, size_t end) {
  uint32_t *steps_after = self->tally;
  size_t longest = 0;
  for (size_t ref = end; ref-- > 0;) {
    const erg_node *node = &self->graph->nodes[ref];
    uint32_t length = steps_after[ref] + 1;
    steps_after[ref] = 0;
    if (!self->schedule.uses[ref] || node->op != ERG_OP_MULTIPLY_ADD)
      continue;
    if (length > steps_after[node->operand[1]]) {
      steps_after[node->operand[1]] = length;
      self->next_step[node->operand[1]] = (erg_ref)ref;
    }
    longest = length > longest ? length : longest;
  }
  return longest;
}

static void place_inputs(scheduler *self) {
  erg_ref *inputs = ERG_NEW(self->arena, erg_ref, self->graph->dim);
  for (size_t i = 0; i < self->graph->dim; i++)
    inputs[i] = (erg_ref)i + 1;
  place(self, ERG_BATCH_INPUTS, inputs, self->graph->dim);
}

erg_schedule erg_schedule_graph(const erg_graph *graph, erg_ref root, erg_arena *arena,
                                erg_poller poller) {
  size_t all = graph->node_count;
  size_t end = (size_t)root + (graph->nodes[root].op == ERG_OP_LINEAR ? 0 : 1);
  scheduler self = {
      .schedule = {.graph = graph,
                   .uses = erg_graph_count_uses(graph, root, arena),
                   .places = ERG_NEW(arena, erg_place, all)},
      .graph = graph,
      .arena = arena,
      .poller = poller,
      .placed = ERG_NEW(arena, erg_ref, all),
      .next_step = ERG_NEW(arena, erg_ref, all),
      .tally = ERG_NEW(arena, uint32_t, all),
  };
  size_t longest_recurrence = link_recurrences(&self, end);
  levels sorted = sort_by_level(assign_levels(&self, end), end, arena);
  self.keys = ERG_NEW(arena, keyed, sorted.widest);
  self.part = ERG_NEW(arena, erg_ref, sorted.widest + longest_recurrence);

  place_inputs(&self);
  for (size_t level = 1; level < sorted.count; level++)
    place_level(&self, sorted.nodes + sorted.starts[level],
                sorted.starts[level + 1] - sorted.starts[level]);
  return self.schedule;
}
