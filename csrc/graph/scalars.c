#include "graph/scalars.h"

enum { MOST_NESTED = 4, NO_BATCH = 0 };

/* The step that is being written. */
typedef struct {
  erg_step_writer *writer;
  const erg_graph *graph;
  uint32_t batch;
  erg_step step;
} draft;

static const erg_node *node_of(const draft *self, erg_ref ref) {
  return &self->graph->nodes[ref];
}

static bool is_private(const draft *self, erg_ref ref) {
  const erg_schedule *schedule = self->writer->slots->schedule;
  return self->batch != NO_BATCH && schedule->uses[ref] == 1 &&
         schedule->places[ref].batch == self->batch;
}

static bool is_polynomial(const erg_node *node) {
  return node->op == ERG_OP_LINEAR || node->op == ERG_OP_MULTIPLY || node->op == ERG_OP_SQUARE ||
         node->op == ERG_OP_MULTIPLY_ADD;
}

/* Appends weight * a * b, or with ERG_ONE for b weight * a. Those of one factor come first. */
static void append(draft *self, double weight, erg_ref a, erg_ref b) {
  erg_slots *slots = self->writer->slots;
  erg_program *program = slots->program;
  erg_product product = {erg_slot_of(slots, a), b == ERG_ONE ? 0 : erg_slot_of(slots, b), weight};
  program->products = erg_reserve(slots->arena, program->products, &self->writer->product_capacity,
                                  program->product_count + 1, sizeof product);
  erg_product *all = program->products + self->step.first;
  program->product_count++;
  if (b == ERG_ONE) {
    all[self->step.singles + self->step.pairs] = all[self->step.singles];
    all[self->step.singles++] = product;
  } else {
    all[self->step.singles + self->step.pairs++] = product;
  }
}

static void add_polynomial(draft *self, double weight, erg_ref ref, int depth);

static void add_node(draft *self, double weight, erg_ref ref, int depth) {
  const erg_node *node = node_of(self, ref);
  if (node->op == ERG_OP_CONSTANT) {
    self->step.constant += weight * node->constant;
  } else if (depth < MOST_NESTED && is_polynomial(node) && is_private(self, ref)) {
    self->writer->absorbed[ref] = true;
    add_polynomial(self, weight, ref, depth + 1);
  } else {
    append(self, weight, ref, ERG_ONE);
  }
}

static bool is_private_affine(const draft *self, erg_ref ref) {
  const erg_node *node = node_of(self, ref);
  return node->op == ERG_OP_LINEAR && node->term_count == 1 && is_private(self, ref);
}

/* Multiplies one factor out at most: with two, the constants' product could swamp the result. */
static void add_product(draft *self, double weight, erg_ref a, erg_ref b, int depth) {
  if (node_of(self, b)->op == ERG_OP_CONSTANT || is_private_affine(self, b)) {
    erg_ref swapped = a;
    a = b;
    b = swapped;
  }
  const erg_node *factor = node_of(self, a);
  if (factor->op == ERG_OP_CONSTANT) {
    add_node(self, weight * factor->constant, b, depth);
    return;
  }
  if (a != b && is_private_affine(self, a)) {
    self->writer->absorbed[a] = true;
    if (factor->constant != 0)
      append(self, weight * factor->constant, b, ERG_ONE);
    weight *= self->graph->terms[factor->first_term].weight;
    a = self->graph->terms[factor->first_term].node;
  }
  /* The first factor is multiplied in last, so it should be the later to be ready. */
  bool in_order = node_of(self, a)->depth >= node_of(self, b)->depth;
  append(self, weight, in_order ? a : b, in_order ? b : a);
}

static void add_polynomial(draft *self, double weight, erg_ref ref, int depth) {
  const erg_node *node = node_of(self, ref);
  if (node->op == ERG_OP_LINEAR) {
    self->step.constant += weight * node->constant;
    for (size_t i = 0; i < node->term_count; i++) {
      erg_term term = self->graph->terms[node->first_term + i];
      add_node(self, weight * term.weight, term.node, depth);
    }
    return;
  }
  if (node->op == ERG_OP_MULTIPLY_ADD)
    add_node(self, weight, node->operand[2], depth);
  add_product(self, weight, node->operand[0], node->operand[node->op == ERG_OP_SQUARE ? 0 : 1],
              depth);
}

static draft new_draft(erg_step_writer *writer, uint32_t batch, uint32_t out) {
  erg_step step = {.op = ERG_OP_LINEAR,
                   .has_sum = true,
                   .out = out,
                   .operand = {out},
                   .first = (uint32_t)writer->slots->program->product_count};
  return (draft){writer, writer->slots->schedule->graph, batch, step};
}

static void push_step(erg_step_writer *writer, erg_step step) {
  erg_program *program = writer->slots->program;
  program->steps = erg_reserve(writer->slots->arena, program->steps, &writer->step_capacity,
                               program->step_count + 1, sizeof step);
  program->steps[program->step_count++] = step;
}

static erg_step step_for(erg_step_writer *writer, uint32_t batch, erg_ref ref) {
  draft self = new_draft(writer, batch, erg_slot_of(writer->slots, ref));
  const erg_node *node = node_of(&self, ref);
  if (is_polynomial(node)) {
    add_polynomial(&self, 1, ref, 0);
    return self.step;
  }
  self.step.op = node->op;
  for (int i = 0; i < erg_op_operands(node->op); i++) {
    self.step.operand[i] = erg_slot_of(writer->slots, node->operand[i]);
    if (node_of(&self, node->operand[i])->op != ERG_OP_CONSTANT)
      self.step.varying |= 1U << i;
  }
  self.step.has_sum =
      is_polynomial(node_of(&self, node->operand[0])) && is_private(&self, node->operand[0]);
  if (self.step.has_sum)
    add_node(&self, 1, node->operand[0], 0);
  return self.step;
}

void erg_write_steps(erg_step_writer *writer, uint32_t batch) {
  erg_program *program = writer->slots->program;
  const erg_batch *scalars = &writer->slots->schedule->batches[batch];
  writer->slots->first[batch] = erg_new_slots(writer->slots, scalars->count);

  /* Backwards, so that a node's user has absorbed it before its own turn comes. */
  size_t first = program->step_count;
  for (size_t lane = scalars->count; lane-- > 0;)
    if (!writer->absorbed[scalars->nodes[lane]])
      push_step(writer, step_for(writer, batch, scalars->nodes[lane]));
  for (size_t i = first, j = program->step_count - 1; i < j; i++, j--) {
    erg_step swapped = program->steps[i];
    program->steps[i] = program->steps[j];
    program->steps[j] = swapped;
  }
}

uint32_t erg_write_sum(erg_step_writer *writer, double constant, const erg_term *terms,
                       size_t count) {
  draft self = new_draft(writer, NO_BATCH, erg_new_slots(writer->slots, 1));
  self.step.constant = constant;
  for (size_t i = 0; i < count; i++)
    add_node(&self, terms[i].weight, terms[i].node, 0);
  push_step(writer, self.step);
  return self.step.out;
}
