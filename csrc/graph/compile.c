/* Turns scheduled batches into instructions. */
#include "graph/fusion.h"
#include "graph/run/gaussian.h"
#include "graph/scalars.h"
#include "graph/simplify.h"

enum {
  TILE_SLOTS = 2048, /* a loop's values and adjoints take about 32 kB */
  SHORTEST_TILE = 128
};

typedef struct {
  erg_program *program;
  erg_arena *arena;
  const erg_graph *graph;
  erg_schedule schedule;
  erg_fusion fusion;
  erg_slots slots;
  erg_step_writer steps;
  const erg_dense **dense; /* by matrix, or nullptr */
  erg_loop *loop;          /* the one being written, or nullptr */
  size_t instruction_count, instruction_capacity, loop_capacity;
} emitter;

static void emit(emitter *self, erg_instruction instruction) {
  erg_program *program = self->program;
  program->instructions =
      erg_reserve(self->arena, program->instructions, &self->instruction_capacity,
                  self->instruction_count + 1, sizeof instruction);
  program->instructions[self->instruction_count++] = instruction;
}

static erg_operand new_vector(emitter *self, size_t lanes) {
  if (self->loop) {
    self->loop->local_slots += self->loop->tile;
    return (erg_operand){.kind = ERG_LOCAL,
                         .slot = (uint32_t)(self->loop->local_slots - self->loop->tile)};
  }
  self->program->slot_count = erg_padded_slots(self->program->slot_count);
  return (erg_operand){.kind = ERG_SLICE,
                       .slot = erg_new_slots(&self->slots, erg_padded_slots(lanes))};
}

/* Padding lanes repeat the last real one, which keeps them off the libraries' slow paths. */
static const erg_node *lane_node(const emitter *self, const erg_batch *batch, size_t lane) {
  return &self->graph->nodes[batch->nodes[lane < batch->count ? lane : batch->count - 1]];
}

typedef double number_of(const erg_graph *graph, const erg_node *node, size_t position);

static double offset_of(const erg_graph *, const erg_node *node, size_t) {
  return node->constant;
}

static double weight_of(const erg_graph *graph, const erg_node *node, size_t position) {
  return graph->terms[node->first_term + position].weight;
}

static double constant_operand_of(const erg_graph *graph, const erg_node *node, size_t position) {
  return graph->nodes[node->operand[position]].constant;
}

static erg_operand numbers(emitter *self, const erg_batch *batch, number_of *read,
                           size_t position) {
  double first = read(self->graph, lane_node(self, batch, 0), position);
  size_t equal = 1;
  while (equal < batch->count &&
         read(self->graph, lane_node(self, batch, equal), position) == first)
    equal++;
  if (equal == batch->count)
    return (erg_operand){.kind = ERG_UNIFORM, .number = first};
  double *data = ERG_NEW(self->arena, double, erg_padded_slots(batch->count));
  for (size_t lane = 0; lane < erg_padded_slots(batch->count); lane++)
    data[lane] = read(self->graph, lane_node(self, batch, lane), position);
  return (erg_operand){.kind = ERG_DATA, .data = data};
}

/* `slots` is padded. */
static erg_operand emit_gather(emitter *self, const uint32_t *slots, size_t count) {
  size_t runs = 1;
  for (size_t lane = 1; lane < count; lane++)
    runs += slots[lane] != slots[lane - 1];
  erg_operand out = new_vector(self, count);
  emit(self, (erg_instruction){.code = ERG_DO_GATHER,
                               .count = count,
                               .out = out,
                               .slots = slots,
                               .in_runs = 4 * runs <= count});
  return out;
}

static erg_operand vector_operand(emitter *self, const erg_batch *batch, size_t position) {
  const erg_graph *graph = self->graph;
  erg_ref first = erg_node_operand(graph, lane_node(self, batch, 0), position);
  erg_pattern pattern = erg_operand_pattern(&self->schedule, batch->nodes, batch->count, position);
  if (pattern == ERG_PATTERN_SCATTERED) {
    uint32_t *slots = ERG_NEW(self->arena, uint32_t, erg_padded_slots(batch->count));
    for (size_t lane = 0; lane < erg_padded_slots(batch->count); lane++)
      slots[lane] = erg_slot_of(&self->slots,
                                erg_node_operand(graph, lane_node(self, batch, lane), position));
    return emit_gather(self, slots, batch->count);
  }
  if (graph->nodes[first].op == ERG_OP_CONSTANT)
    return numbers(self, batch, constant_operand_of, position);
  erg_operand operand = {.kind = ERG_SHARED, .slot = erg_slot_of(&self->slots, first)};
  if (pattern == ERG_PATTERN_RUN)
    operand.kind =
        self->fusion.roles[self->schedule.places[first].batch].local ? ERG_LOCAL : ERG_SLICE;
  return operand;
}

static uint32_t emit_vector(emitter *self, const erg_batch *batch) {
  const erg_node *first = lane_node(self, batch, 0);
  size_t arity = erg_node_arity(first);
  bool is_linear = first->op == ERG_OP_LINEAR;
  size_t count = is_linear ? 1 + 2 * arity : 3;
  erg_operand *operands = ERG_NEW(self->arena, erg_operand, count);
  if (is_linear)
    operands[0] = numbers(self, batch, offset_of, 0);
  for (size_t i = 0; i < arity; i++) {
    if (is_linear)
      operands[1 + 2 * i] = numbers(self, batch, weight_of, i);
    operands[is_linear ? 2 + 2 * i : i] = vector_operand(self, batch, i);
  }
  erg_operand out = new_vector(self, batch->count);
  emit(self, (erg_instruction){.code = is_linear ? ERG_DO_LINEAR : ERG_DO_MAP,
                               .op = first->op,
                               .count = batch->count,
                               .out = out,
                               .operands = operands,
                               .operand_count = count});
  return out.slot;
}

static uint32_t emit_scan(emitter *self, const erg_batch *batch) {
  erg_operand *operands = ERG_NEW(self->arena, erg_operand, 3);
  operands[0] = vector_operand(self, batch, 0);
  operands[2] = vector_operand(self, batch, 2);
  uint32_t initial = erg_slot_of(&self->slots, lane_node(self, batch, 0)->operand[1]);
  erg_new_slots(&self->slots, 1); /* for the lane before the first */
  erg_operand out = new_vector(self, batch->count);
  operands[1] = (erg_operand){.kind = ERG_SLICE, .slot = out.slot - 1};
  emit(self, (erg_instruction){.code = ERG_DO_SCAN,
                               .count = batch->count,
                               .out = out,
                               .operands = operands,
                               .initial = initial});
  return out.slot;
}

static const erg_dense *pad_matrix(erg_matrix matrix, erg_arena *arena) {
  size_t blocks = (matrix.rows + ERG_NORM_BLOCK - 1) / ERG_NORM_BLOCK;
  size_t stride = erg_padded_slots(matrix.columns);
  double *entries = ERG_NEW(arena, double, blocks * ERG_NORM_BLOCK * stride);
  uint32_t *begin = ERG_NEW(arena, uint32_t, 2 * blocks);
  uint32_t *end = begin + blocks;
  for (size_t row = 0; row < matrix.rows; row++) {
    size_t block = row / ERG_NORM_BLOCK;
    for (uint32_t column = 0; column < matrix.columns; column++) {
      entries[row * stride + column] = matrix.entries[row * matrix.columns + column];
      if (entries[row * stride + column] == 0)
        continue;
      if (end[block] == 0 || column < begin[block])
        begin[block] = column - column % ERG_PADDING;
      if (column >= end[block])
        end[block] = (uint32_t)erg_padded_slots(column + 1);
    }
  }
  erg_dense *dense = ERG_NEW(arena, erg_dense, 1);
  *dense = (erg_dense){entries, blocks, stride, begin, end};
  return dense;
}

static const erg_dense *matrix_of(emitter *self, const erg_node *norm) {
  if (!self->dense[norm->detail])
    self->dense[norm->detail] = pad_matrix(self->graph->matrices[norm->detail], self->arena);
  return self->dense[norm->detail];
}

static uint32_t emit_dense(emitter *self, const erg_node *node) {
  size_t count = node->term_count;
  uint32_t *slots = ERG_NEW(self->arena, uint32_t, erg_padded_slots(count));
  for (size_t lane = 0; lane < erg_padded_slots(count); lane++)
    slots[lane] =
        erg_slot_of(&self->slots, erg_node_operand(self->graph, node, lane < count ? lane : 0));
  erg_operand *operand = ERG_NEW(self->arena, erg_operand, 1);
  *operand = emit_gather(self, slots, count);
  erg_instruction instruction = {
      .code = node->op == ERG_OP_NORM ? ERG_DO_NORM : ERG_DO_GAUSSIAN,
      .count = count,
      .out = {.kind = ERG_SHARED, .slot = erg_new_slots(&self->slots, 1)},
      .operands = operand};
  if (node->op == ERG_OP_NORM) {
    instruction.matrix = matrix_of(self, node);
  } else {
    instruction.dim = node->detail;
    instruction.work = erg_new_slots(&self->slots, ERG_GAUSSIAN_WORK((size_t)node->detail));
  }
  emit(self, instruction);
  return instruction.out.slot;
}

/* Runs the steps from `first` on, as part of the last instruction if that runs steps too. */
static void emit_steps(emitter *self, size_t first) {
  erg_program *program = self->program;
  size_t last = self->instruction_count - 1;
  if (self->instruction_count > 0 && program->instructions[last].code == ERG_DO_STEPS)
    program->instructions[last].count += program->step_count - first;
  else
    emit(self, (erg_instruction){.code = ERG_DO_STEPS,
                                 .count = program->step_count - first,
                                 .first_step = first});
}

static void emit_scalars(emitter *self, size_t number) {
  size_t first = self->program->step_count;
  erg_write_steps(&self->steps, (uint32_t)number);
  emit_steps(self, first);
}

static void emit_batch(emitter *self, size_t number) {
  const erg_batch *batch = &self->schedule.batches[number];
  if (batch->kind == ERG_BATCH_SCALARS)
    emit_scalars(self, number);
  else if (batch->kind == ERG_BATCH_VECTOR)
    self->slots.first[number] = emit_vector(self, batch);
  else if (batch->kind == ERG_BATCH_SCAN)
    self->slots.first[number] = emit_scan(self, batch);
  else if (batch->kind == ERG_BATCH_DENSE)
    self->slots.first[number] = emit_dense(self, lane_node(self, batch, 0));
}

static void emit_result(emitter *self) {
  const erg_fusion *fusion = &self->fusion;
  size_t first = self->program->step_count;
  self->program->result =
      erg_write_sum(&self->steps, fusion->constant, fusion->terms, fusion->term_count);
  emit_steps(self, first);
}

static void emit_total(emitter *self, size_t number) {
  const erg_role *role = &self->fusion.roles[number];
  erg_operand *operands = ERG_NEW(self->arena, erg_operand, 2);
  operands[0] = (erg_operand){.kind = ERG_DATA, .data = role->weights};
  operands[1] =
      (erg_operand){.kind = role->local ? ERG_LOCAL : ERG_SLICE, .slot = self->slots.first[number]};
  emit(self, (erg_instruction){.code = ERG_DO_TOTAL,
                               .count = self->schedule.batches[number].count,
                               .operands = operands});
}

static size_t tile_for(const emitter *self, size_t first, size_t lanes) {
  size_t vectors = 2; /* a guess at the gathers */
  for (size_t number = self->fusion.roles[first].next; number;
       number = self->fusion.roles[number].next)
    vectors++;
  size_t most = TILE_SLOTS / vectors > SHORTEST_TILE ? TILE_SLOTS / vectors : SHORTEST_TILE;
  size_t tiles = (lanes + most - 1) / most;
  return erg_padded_slots((lanes + tiles - 1) / tiles);
}

static void emit_loop(emitter *self, size_t first) {
  erg_program *program = self->program;
  size_t lanes = erg_padded_slots(self->schedule.batches[first].count);
  erg_loop loop = {
      .first = self->instruction_count, .lanes = lanes, .tile = tile_for(self, first, lanes)};
  self->loop = &loop;
  size_t number = first;
  do {
    if (self->fusion.roles[number].local)
      emit_batch(self, number);
    if (self->fusion.roles[number].weights)
      emit_total(self, number);
    number = self->fusion.roles[number].next;
  } while (number);
  self->loop = nullptr;
  loop.end = self->instruction_count;

  program->loops = erg_reserve(self->arena, program->loops, &self->loop_capacity,
                               program->loop_count + 1, sizeof loop);
  program->loops[program->loop_count++] = loop;
  if (loop.local_slots > program->local_slots)
    program->local_slots = loop.local_slots;
}

bool erg_compile(erg_program *program, const erg_graph *graph, erg_ref root, erg_arena *arena,
                 erg_arena *scratch, erg_poller poller) {
  erg_graph simple;
  erg_graph_init(&simple, scratch, graph->dim);
  root = erg_simplify(graph, root, &simple, poller);
  erg_graph_finish(&simple);
  if (simple.too_large)
    return false;

  /* Slot 0 is taken even without inputs, so that 0 can mean "no slot yet". */
  *program = (erg_program){.dim = graph->dim, .slot_count = erg_padded_slots(graph->dim + 1)};
  emitter self = {.program = program, .arena = arena, .graph = &simple};
  self.schedule = erg_schedule_graph(&simple, root, scratch, poller);
  self.fusion = erg_plan_fusion(&self.schedule, root, arena, scratch);
  self.slots = (erg_slots){.program = program,
                           .arena = arena,
                           .schedule = &self.schedule,
                           .first = ERG_NEW(scratch, uint32_t, self.schedule.batch_count),
                           .constant = ERG_NEW(scratch, uint32_t, simple.node_count)};
  self.steps = (erg_step_writer){.slots = &self.slots,
                                 .absorbed = ERG_NEW(scratch, bool, simple.node_count)};
  self.dense = ERG_NEW(scratch, const erg_dense *, simple.matrix_count);

  for (size_t number = 0; number < self.schedule.batch_count; number++) {
    erg_poll_per_item(&poller, self.schedule.batches[number].count);
    if (!self.fusion.roles[number].local)
      emit_batch(&self, number);
  }
  emit_result(&self);
  program->main_count = self.instruction_count;
  for (size_t number = 0; number < self.schedule.batch_count; number++)
    if (self.fusion.roles[number].starts_loop)
      emit_loop(&self, number);
  /* The last slice's padding lanes may reach past it. */
  program->slot_count = erg_padded_slots(program->slot_count) + ERG_PADDING;
  return true;
}
