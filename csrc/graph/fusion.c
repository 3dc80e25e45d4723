#include "graph/fusion.h"

#include "graph/program.h"

typedef struct {
  const erg_schedule *schedule;
  erg_fusion fusion;
  size_t *aligned_uses; /* by batch: uses of its nodes by the result and by lanes of its loop */
  uint32_t *leader;     /* by batch: a union-find forest whose roots are the loops' first batches */
} planner;

/* Gives weights to the batches of which the result sums a fair share. */
static void split_result(planner *self, const erg_term *terms, size_t count, erg_arena *arena) {
  const erg_schedule *schedule = self->schedule;
  erg_fusion *fusion = &self->fusion;
  for (size_t i = 0; i < count; i++)
    self->aligned_uses[schedule->places[terms[i].node].batch] += terms[i].weight != 0;
  for (size_t b = 0; b < schedule->batch_count; b++) {
    const erg_batch *batch = &schedule->batches[b];
    size_t summed = self->aligned_uses[b];
    if (ERG_PADDING * summed >= batch->count &&
        (summed >= ERG_PADDING || batch->kind == ERG_BATCH_VECTOR))
      fusion->roles[b].weights = ERG_NEW(arena, double, erg_padded_slots(batch->count));
    else
      self->aligned_uses[b] = 0;
  }
  for (size_t i = 0; i < count; i++) {
    erg_place place = schedule->places[terms[i].node];
    /* In a vector, a zero weight means that the lane is absent. */
    if (fusion->roles[place.batch].weights && terms[i].weight != 0)
      fusion->roles[place.batch].weights[place.lane] = terms[i].weight;
    else
      fusion->terms[fusion->term_count++] = terms[i];
  }
}

/* The batch that is this operand lane for lane, or 0. */
static uint32_t aligned_source(const erg_schedule *schedule, const erg_batch *batch,
                               size_t position) {
  const erg_graph *graph = schedule->graph;
  erg_ref first = erg_node_operand(graph, &graph->nodes[batch->nodes[0]], position);
  erg_place start = schedule->places[first];
  bool aligned =
      start.lane == 0 && schedule->batches[start.batch].count == batch->count &&
      erg_operand_pattern(schedule, batch->nodes, batch->count, position) == ERG_PATTERN_RUN;
  return aligned ? start.batch : 0;
}

static size_t batch_arity(const erg_schedule *schedule, const erg_batch *batch) {
  return erg_node_arity(&schedule->graph->nodes[batch->nodes[0]]);
}

static void find_local_batches(planner *self) {
  const erg_schedule *schedule = self->schedule;
  for (size_t b = schedule->batch_count; b-- > 1;) {
    const erg_batch *batch = &schedule->batches[b];
    size_t uses = 0;
    for (size_t lane = 0; lane < batch->count; lane++)
      uses += schedule->uses[batch->nodes[lane]];
    if (batch->kind != ERG_BATCH_VECTOR || uses != self->aligned_uses[b])
      continue;
    self->fusion.roles[b].local = true;
    for (size_t position = 0; position < batch_arity(schedule, batch); position++)
      self->aligned_uses[aligned_source(schedule, batch, position)] += batch->count;
  }
}

static uint32_t find_leader(planner *self, uint32_t batch) {
  while (self->leader[batch] != batch)
    batch = self->leader[batch] = self->leader[self->leader[batch]];
  return batch;
}

static void join_loops(planner *self, uint32_t a, uint32_t b) {
  a = find_leader(self, a);
  b = find_leader(self, b);
  self->leader[a > b ? a : b] = a > b ? b : a;
}

static void link_loops(planner *self) {
  const erg_schedule *schedule = self->schedule;
  erg_role *roles = self->fusion.roles;
  for (uint32_t b = 0; b < schedule->batch_count; b++) {
    const erg_batch *batch = &schedule->batches[b];
    self->leader[b] = b;
    for (size_t position = 0; roles[b].local && position < batch_arity(schedule, batch);
         position++) {
      uint32_t source = aligned_source(schedule, batch, position);
      if (roles[source].local)
        join_loops(self, b, source);
    }
  }
  for (uint32_t b = (uint32_t)schedule->batch_count; b-- > 0;) {
    uint32_t leader = find_leader(self, b);
    roles[b].starts_loop = leader == b && (roles[b].local || roles[b].weights);
    if (leader != b) {
      roles[b].next = roles[leader].next;
      roles[leader].next = b;
    }
  }
}

erg_fusion erg_plan_fusion(const erg_schedule *schedule, erg_ref root, erg_arena *arena,
                           erg_arena *scratch) {
  const erg_node *node = &schedule->graph->nodes[root];
  erg_term whole = {root, 1};
  const erg_term *terms = &whole;
  size_t count = node->op == ERG_OP_CONSTANT ? 0 : 1;
  if (node->op == ERG_OP_LINEAR) {
    terms = schedule->graph->terms + node->first_term;
    count = node->term_count;
  }
  planner self = {
      .schedule = schedule,
      .fusion = {.roles = ERG_NEW(scratch, erg_role, schedule->batch_count),
                 .constant = node->constant,
                 .terms = ERG_NEW(scratch, erg_term, count)},
      .aligned_uses = ERG_NEW(scratch, size_t, schedule->batch_count),
      .leader = ERG_NEW(scratch, uint32_t, schedule->batch_count),
  };
  split_result(&self, terms, count, arena);
  find_local_batches(&self);
  link_loops(&self);
  return self.fusion;
}
