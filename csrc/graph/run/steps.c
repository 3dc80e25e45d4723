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

enum { LONG_SUM = 8 };

ERG_INLINED double sum_forward(const erg_step *step, const erg_product *products,
                               const double *values) {
  const erg_product *term = products + step->first;
  const erg_product *end = term + step->singles;
  double sum = step->constant;
  /* Adding a long sum's terms in fours shortens the wait for each addition. */
  for (; step->singles >= LONG_SUM && term + 4 <= end; term += 4)
    sum += (term[0].weight * values[term[0].a] + term[1].weight * values[term[1].a]) +
           (term[2].weight * values[term[2].a] + term[3].weight * values[term[3].a]);
  for (; term < end; term++)
    sum += term->weight * values[term->a];
  for (end += step->pairs; term < end; term++)
    sum += term->weight * values[term->b] * values[term->a];
  return sum;
}

void erg_steps_forward(const erg_machine *machine, const erg_instruction *instruction) {
  double *values = machine->values;
  const erg_product *products = machine->program->products;
  const erg_step *step = machine->program->steps + instruction->first_step;
  for (const erg_step *end = step + instruction->count; step < end; step++) {
    const uint32_t *operand = step->operand;
    double a = step->has_sum ? sum_forward(step, products, values) : values[operand[0]];
    if (step->has_sum)
      values[operand[0]] = a;
    switch (step->op) {
#define CASE(name, ...)                                                                            \
  case ERG_OP_##name:                                                                              \
    values[step->out] = op_value(ERG_OP_##name, a, values[operand[1]], values[operand[2]],         \
                                 &machine->kept[step->out]);                                       \
    break;
      ERG_OPERATIONS(CASE)
#undef CASE
    default:
      break;
    }
  }
}

ERG_INLINED void sum_backward(const erg_machine *machine, const erg_step *step, double adjoint) {
  const double *values = machine->values;
  double *adjoints = machine->adjoints;
  const erg_product *term = machine->program->products + step->first;
  const erg_product *end = term + step->singles;
  for (; term < end; term++)
    adjoints[term->a] += adjoint * term->weight;
  for (end += step->pairs; term < end; term++) {
    adjoints[term->a] += adjoint * (term->weight * values[term->b]);
    adjoints[term->b] += adjoint * (term->weight * values[term->a]);
  }
}

/* Adds to the adjoints of the later operands, and returns the first operand's share. */
ERG_INLINED double op_backward(erg_op op, const erg_machine *machine, const erg_step *step,
                               double adjoint) {
  double a = machine->values[step->operand[0]];
  double b = machine->values[step->operand[1]];
  double c = machine->values[step->operand[2]];
  double y = machine->values[step->out];
  double kept = machine->kept[step->out];
  if (erg_op_is_flat(op))
    return 0;
  for (int i = 1; i < erg_op_operands(op); i++)
    if (step->varying >> i & 1)
      machine->adjoints[step->operand[i]] += adjoint * op_slope(op, i, a, b, c, y, kept);
  return step->varying & 1 ? adjoint * op_slope(op, 0, a, b, c, y, kept) : 0;
}

void erg_steps_backward(const erg_machine *machine, const erg_instruction *instruction) {
  const erg_step *steps = machine->program->steps + instruction->first_step;
  for (size_t i = instruction->count; i-- > 0;) {
    const erg_step *step = &steps[i];
    double adjoint = machine->adjoints[step->out];
    if (adjoint == 0)
      continue;
    switch (step->op) {
#define CASE(name, ...)                                                                            \
  case ERG_OP_##name:                                                                              \
    adjoint = op_backward(ERG_OP_##name, machine, step, adjoint);                                  \
    break;
      ERG_OPERATIONS(CASE)
#undef CASE
    default:
      break;
    }
    if (adjoint == 0)
      continue;
    if (step->has_sum)
      sum_backward(machine, step, adjoint);
    else
      machine->adjoints[step->operand[0]] += adjoint;
  }
}
