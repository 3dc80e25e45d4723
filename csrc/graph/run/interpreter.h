/* Runs a program with vectors of one width. A source file defines ERG_LANES and ERG_RUN, the
 * function's name, and includes this; the Makefile gives it the matching instruction set. */
#ifndef ERG_GRAPH_RUN_INTERPRETER_H
#define ERG_GRAPH_RUN_INTERPRETER_H

#include <string.h>

#include "graph/run/gaussian.h"
#include "graph/run/steps.h"
#include "graph/run/vectors.h"

/* Each operation gets functions of its own, so that its loops are compiled for it alone. */
#define DEFINE_MAP(name, ...)                                                                      \
  static void forward_##name(const window *w, const erg_instruction *map) {                        \
    map_forward(ERG_OP_##name, w, map);                                                            \
  }                                                                                                \
  static void backward_##name(const window *w, const erg_instruction *map) {                       \
    map_backward(ERG_OP_##name, 0, w, map);                                                        \
    map_backward(ERG_OP_##name, 1, w, map);                                                        \
    map_backward(ERG_OP_##name, 2, w, map);                                                        \
  }
ERG_OPERATIONS(DEFINE_MAP)
#undef DEFINE_MAP

static const struct {
  void (*forward)(const window *w, const erg_instruction *map);
  void (*backward)(const window *w, const erg_instruction *map);
} maps[] = {
#define MAP_ROW(name, ...) {forward_##name, backward_##name},
    ERG_OPERATIONS(MAP_ROW)
#undef MAP_ROW
};

static void gaussian_forward(const erg_machine *machine, const erg_instruction *gaussian) {
  double *values = machine->values;
  values[gaussian->out.slot] = erg_gaussian_forward(
      gaussian->dim, values + gaussian->operands->slot, machine->kept + gaussian->work);
}

static void gaussian_backward(const erg_machine *machine, const erg_instruction *gaussian) {
  double adjoint = machine->adjoints[gaussian->out.slot];
  if (adjoint != 0 && !isnan(machine->values[gaussian->out.slot]))
    erg_gaussian_backward(gaussian->dim, adjoint, machine->kept + gaussian->work,
                          machine->adjoints + gaussian->operands->slot);
}

/* Returns what the instruction adds to the result. */
ERG_INLINED double forward(const window *w, const erg_instruction *instruction, bool for_gradient) {
  switch (instruction->code) {
  case ERG_DO_STEPS:
    erg_steps_forward(w->machine, instruction);
    break;
  case ERG_DO_MAP:
    maps[instruction->op].forward(w, instruction);
    break;
  case ERG_DO_LINEAR:
    linear_forward(w, instruction);
    break;
  case ERG_DO_GATHER:
    gather_forward(w, instruction);
    break;
  case ERG_DO_SCAN:
    scan_forward(w, instruction);
    break;
  case ERG_DO_NORM:
    norm_forward(w, instruction, for_gradient);
    break;
  case ERG_DO_GAUSSIAN:
    gaussian_forward(w->machine, instruction);
    break;
  case ERG_DO_TOTAL:
    return total_forward(w, instruction);
  }
  return 0;
}

ERG_INLINED void backward(const window *w, const erg_instruction *instruction) {
  switch (instruction->code) {
  case ERG_DO_STEPS:
    erg_steps_backward(w->machine, instruction);
    break;
  case ERG_DO_MAP:
    maps[instruction->op].backward(w, instruction);
    break;
  case ERG_DO_LINEAR:
    linear_backward(w, instruction);
    break;
  case ERG_DO_GATHER:
    gather_backward(w, instruction);
    break;
  case ERG_DO_SCAN:
    scan_backward(w, instruction);
    break;
  case ERG_DO_NORM:
    norm_backward(w, instruction);
    break;
  case ERG_DO_GAUSSIAN:
    gaussian_backward(w->machine, instruction);
    break;
  case ERG_DO_TOTAL:
    total_backward(w, instruction);
    break;
  }
}

static double run_loop(const erg_machine *machine, const erg_loop *loop, bool with_gradient) {
  const erg_instruction *instructions = machine->program->instructions;
  double total = 0;
  for (size_t start = 0; start < loop->lanes; start += loop->tile) {
    size_t lanes = loop->lanes - start < loop->tile ? loop->lanes - start : loop->tile;
    window tile = {machine, start, lanes / ERG_LANES};
    for (size_t i = loop->first; i < loop->end; i++)
      total += forward(&tile, &instructions[i], with_gradient);
    if (!with_gradient)
      continue;
    memset(machine->adjoints + machine->program->slot_count, 0, loop->local_slots * sizeof(double));
    for (size_t i = loop->end; i-- > loop->first;)
      backward(&tile, &instructions[i]);
  }
  return total;
}

ERG_INLINED window whole(const erg_machine *machine, const erg_instruction *instruction) {
  return (window){machine, 0, erg_padded_slots(instruction->count) / ERG_LANES};
}

double ERG_RUN(const erg_machine *machine, const double *x, double *gradient) {
  const erg_program *program = machine->program;
  memcpy(machine->values, x, program->dim * sizeof *x);
  if (gradient)
    memset(machine->adjoints, 0, program->slot_count * sizeof(double));
  for (size_t i = 0; i < program->main_count; i++) {
    window all = whole(machine, &program->instructions[i]);
    forward(&all, &program->instructions[i], gradient != nullptr);
  }
  double total = machine->values[program->result];
  for (size_t i = 0; i < program->loop_count; i++)
    total += run_loop(machine, &program->loops[i], gradient != nullptr);
  if (!gradient)
    return total;

  machine->adjoints[program->result] = 1;
  for (size_t i = program->main_count; i-- > 0;) {
    window all = whole(machine, &program->instructions[i]);
    backward(&all, &program->instructions[i]);
  }
  memcpy(gradient, machine->adjoints, program->dim * sizeof *gradient);
  return total;
}

#endif
