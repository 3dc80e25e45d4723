#include "graph/run/steps.h"

#define ERG_LANES 1
#include "graph/run/lanes.h"

double erg_op_value(erg_op op, double a, double b, double c) {
  double kept = 0;
  switch (op) {
#define CASE(name, ...)                                                                            \
  case ERG_OP_##name:                                                                              \
    return op_value(ERG_OP_##name, a, b, c, &kept);
    ERG_OPERATIONS(CASE)
#undef CASE
  default:
    return NAN;
  }
}

/* Two running sums halve the wait for each addition. */
INLINE double linear_value(const erg_step *step, const erg_term *all_terms, const double *values) {
  const erg_term *terms = all_terms + step->operand[0];
  size_t count = step->operand[1];
  double even = step->constant;
  double odd = count % 2 ? terms[count - 1].weight * values[terms[count - 1].node] : 0;
  for (size_t i = 0; i + 1 < count; i += 2) {
    even += terms[i].weight * values[terms[i].node];
    odd += terms[i + 1].weight * values[terms[i + 1].node];
  }
  return even + odd;
}

void erg_steps_forward(const erg_machine *machine, const erg_instruction *instruction) {
  double *values = machine->values;
  const erg_step *end = instruction->steps + instruction->count;
  for (const erg_step *step = instruction->steps; step < end; step++) {
    const uint32_t *operand = step->operand;
    switch (step->op) {
#define CASE(name, ...)                                                                            \
  case ERG_OP_##name:                                                                              \
    values[step->out] = op_value(ERG_OP_##name, values[operand[0]], values[operand[1]],            \
                                 values[operand[2]], &machine->kept[step->out]);                   \
    break;
      ERG_OPERATIONS(CASE)
#undef CASE
    default:
      values[step->out] = linear_value(step, instruction->terms, values);
    }
  }
}

INLINE void step_backward(erg_op op, const erg_machine *machine, const erg_step *step,
                          double adjoint) {
  double a = machine->values[step->operand[0]];
  double b = machine->values[step->operand[1]];
  double y = machine->values[step->out];
  double kept = machine->kept[step->out];
#pragma GCC unroll 3
  for (int i = 0; i < erg_op_operands(op); i++)
    if (erg_op_operands(op) == 1 || step->varying >> i & 1)
      machine->adjoints[step->operand[i]] += adjoint * op_slope(op, i, a, b, y, kept);
}

void erg_steps_backward(const erg_machine *machine, const erg_instruction *instruction) {
  double *adjoints = machine->adjoints;
  for (size_t i = instruction->count; i-- > 0;) {
    const erg_step *step = &instruction->steps[i];
    double adjoint = adjoints[step->out];
    if (adjoint == 0)
      continue;
    switch (step->op) {
#define CASE(name, ...)                                                                            \
  case ERG_OP_##name:                                                                              \
    step_backward(ERG_OP_##name, machine, step, adjoint);                                          \
    break;
      ERG_OPERATIONS(CASE)
#undef CASE
    default: {
      const erg_term *terms = instruction->terms + step->operand[0];
      for (size_t k = 0; k < step->operand[1]; k++)
        adjoints[terms[k].node] += adjoint * terms[k].weight;
    }
    }
  }
}
