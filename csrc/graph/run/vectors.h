/* The vector instructions, forwards and backwards, for one width. Only interpreter.h includes this.
 */
#ifndef ERG_GRAPH_RUN_VECTORS_H
#define ERG_GRAPH_RUN_VECTORS_H

#include "graph/program.h"
#include "graph/run/lanes.h"

/* The lanes that an instruction works on: all of them, or one tile of a loop. */
typedef struct {
  const erg_machine *machine;
  size_t start;
  size_t vectors;
} window;

/* Vector i of an operand is at[i * stride]. */
typedef struct {
  const real *at;
  size_t stride;
} source;

ERG_INLINED size_t first_slot(const window *w, const erg_operand *operand) {
  return operand->slot + (operand->kind == ERG_LOCAL ? w->machine->program->slot_count : w->start);
}

ERG_INLINED real *lanes_of(double *slots, const window *w, const erg_operand *operand) {
  return (real *)(slots + first_slot(w, operand));
}

ERG_INLINED bool is_broadcast(const erg_operand *operand) {
  return operand->kind == ERG_UNIFORM || operand->kind == ERG_SHARED;
}

ERG_INLINED bool is_constant(const erg_operand *operand) {
  return operand->kind == ERG_UNIFORM || operand->kind == ERG_DATA;
}

ERG_INLINED double broadcast_value(const window *w, const erg_operand *operand) {
  return operand->kind == ERG_UNIFORM ? operand->number : w->machine->values[operand->slot];
}

/* `spare` holds the vector of an operand that is the same in every lane. */
ERG_INLINED source source_of(const window *w, const erg_operand *operand, real *spare) {
  if (operand->kind == ERG_DATA)
    return (source){(const real *)(operand->data + w->start), 1};
  if (!is_broadcast(operand))
    return (source){lanes_of(w->machine->values, w, operand), 1};
  *spare = K(broadcast_value(w, operand));
  return (source){spare, 0};
}

ERG_INLINED real item(source from, size_t i) {
  return from.at[i * from.stride];
}

ERG_INLINED double sum_lanes(real a) {
#if ERG_LANES == 8
  return _mm512_reduce_add_pd(a);
#elif ERG_LANES == 4
  return (a[0] + a[2]) + (a[1] + a[3]);
#else
  return a[0] + a[1];
#endif
}

ERG_INLINED void map_forward(erg_op op, const window *w, const erg_instruction *map) {
  real spare[3];
  source a = source_of(w, &map->operands[0], &spare[0]);
  source b = erg_op_operands(op) > 1 ? source_of(w, &map->operands[1], &spare[1]) : a;
  source c = erg_op_operands(op) > 2 ? source_of(w, &map->operands[2], &spare[2]) : a;
  real *out = lanes_of(w->machine->values, w, &map->out);
  real *kept = lanes_of(w->machine->kept, w, &map->out);
  for (size_t i = 0, count = w->vectors; i < count; i++)
    out[i] = op_value(op, item(a, i), item(b, i), item(c, i), &kept[i]);
}

/* Adds to the adjoint of one operand. */
ERG_INLINED void map_backward(erg_op op, int position, const window *w,
                              const erg_instruction *map) {
  const erg_operand *operand = &map->operands[position];
  if (position >= erg_op_operands(op) || erg_op_is_flat(op) || is_constant(operand))
    return;
  real spare[3];
  source a = source_of(w, &map->operands[0], &spare[0]);
  source b = erg_op_operands(op) > 1 ? source_of(w, &map->operands[1], &spare[1]) : a;
  source c = erg_op_operands(op) > 2 ? source_of(w, &map->operands[2], &spare[2]) : a;
  const real *y = lanes_of(w->machine->values, w, &map->out);
  const real *kept = lanes_of(w->machine->kept, w, &map->out);
  const real *adjoint = lanes_of(w->machine->adjoints, w, &map->out);
  size_t count = w->vectors;
#define CONTRIBUTION(i)                                                                            \
  IF(adjoint[i] != 0,                                                                              \
     adjoint[i] * op_slope(op, position, item(a, i), item(b, i), item(c, i), y[i], kept[i]), K(0))
  if (operand->kind == ERG_SHARED) {
    real sum = K(0);
    for (size_t i = 0; i < count; i++)
      sum += CONTRIBUTION(i);
    w->machine->adjoints[operand->slot] += sum_lanes(sum);
  } else {
    real *to = lanes_of(w->machine->adjoints, w, operand);
    for (size_t i = 0; i < count; i++)
      to[i] += CONTRIBUTION(i);
  }
#undef CONTRIBUTION
}

/* Whether the term whose weight this is has one value for all lanes. */
ERG_INLINED bool is_flat_term(const erg_operand *weight) {
  return weight[0].kind == ERG_UNIFORM && weight[1].kind == ERG_SHARED;
}

static void linear_forward(const window *w, const erg_instruction *linear) {
  const erg_operand *end = linear->operands + linear->operand_count;
  double flat = 0;
  for (const erg_operand *weight = linear->operands + 1; weight < end; weight += 2)
    if (is_flat_term(weight))
      flat += weight->number * broadcast_value(w, weight + 1);

  real spare[3];
  real *out = lanes_of(w->machine->values, w, &linear->out);
  size_t count = w->vectors;
  source so_far = source_of(w, linear->operands, &spare[0]);
  for (const erg_operand *weight = linear->operands + 1; weight < end; weight += 2) {
    if (is_flat_term(weight))
      continue;
    source factor = source_of(w, weight, &spare[1]);
    source x = source_of(w, weight + 1, &spare[2]);
    for (size_t i = 0; i < count; i++)
      out[i] = item(so_far, i) + item(factor, i) * item(x, i) + flat;
    so_far = (source){out, 1};
    flat = 0;
  }
  for (size_t i = 0; so_far.at != out && i < count; i++)
    out[i] = item(so_far, i) + flat;
}

ERG_INLINED double dot(source a, const real *b, size_t count) {
  real even = K(0);
  real odd = count % 2 ? item(a, count - 1) * b[count - 1] : K(0);
  for (size_t i = 0; i + 1 < count; i += 2) {
    even += item(a, i) * b[i];
    odd += item(a, i + 1) * b[i + 1];
  }
  return sum_lanes(even + odd);
}

static void linear_backward(const window *w, const erg_instruction *linear) {
  double *adjoints = w->machine->adjoints;
  const real *adjoint = lanes_of(adjoints, w, &linear->out);
  const erg_operand *end = linear->operands + linear->operand_count;
  size_t count = w->vectors;
  double sum = NAN; /* of the adjoint, once a flat term needs it */
  for (const erg_operand *weight = linear->operands + 1; weight < end; weight += 2) {
    real spare = K(1);
    if (is_flat_term(weight)) {
      sum = isnan(sum) ? dot((source){&spare, 0}, adjoint, count) : sum;
      adjoints[weight[1].slot] += weight->number * sum;
      continue;
    }
    source factor = source_of(w, weight, &spare);
    if (weight[1].kind == ERG_SHARED) {
      adjoints[weight[1].slot] += dot(factor, adjoint, count);
      continue;
    }
    real *to = lanes_of(adjoints, w, weight + 1);
    for (size_t i = 0; i < count; i++)
      to[i] += item(factor, i) * adjoint[i];
  }
}

static void gather_forward(const window *w, const erg_instruction *gather) {
  const double *values = w->machine->values;
  const uint32_t *slots = gather->slots + w->start;
  real *out = lanes_of(w->machine->values, w, &gather->out);
  for (size_t i = 0, count = w->vectors; i < count; i++, slots += ERG_LANES) {
    real gathered = K(0);
#pragma GCC unroll 8
    for (int lane = 0; lane < ERG_LANES; lane++)
      gathered[lane] = values[slots[lane]];
    out[i] = gathered;
  }
}

static void gather_backward(const window *w, const erg_instruction *gather) {
  double *adjoints = w->machine->adjoints;
  const double *adjoint = adjoints + first_slot(w, &gather->out);
  const uint32_t *slots = gather->slots + w->start;
  size_t count = w->vectors * ERG_LANES;
  if (count > gather->count - w->start)
    count = gather->count - w->start;
  if (!gather->in_runs) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
      adjoints[slots[i]] += adjoint[i];
    return;
  }
  /* Adding to one slot again and again would wait on memory each time. */
  for (size_t i = 0; i < count;) {
    uint32_t slot = slots[i];
    double sum = 0;
    for (; i < count && slots[i] == slot; i++)
      sum += adjoint[i];
    adjoints[slot] += sum;
  }
}

static void scan_forward(const window *w, const erg_instruction *scan) {
  real spare[2];
  source factor = source_of(w, &scan->operands[0], &spare[0]);
  source rest = source_of(w, &scan->operands[2], &spare[1]);
  double *out = w->machine->values + scan->out.slot;
  double running = out[-1] = w->machine->values[scan->initial];
  for (size_t i = 0, count = scan->count; i < count; i++) {
    running = ((const double *)factor.at)[i * factor.stride] * running +
              ((const double *)rest.at)[i * rest.stride];
    out[i] = running;
  }
}

static void scan_backward(const window *w, const erg_instruction *scan) {
  real spare;
  source factor = source_of(w, &scan->operands[0], &spare);
  const double *factors = (const double *)factor.at;
  double *adjoint = w->machine->adjoints + scan->out.slot;
  double running = adjoint[scan->count - 1];
  for (size_t i = scan->count - 1; i > 0; i--) {
    running = factors[i * factor.stride] * running + adjoint[i - 1];
    adjoint[i - 1] = running;
  }
  w->machine->adjoints[scan->initial] += factors[0] * running;
  map_backward(ERG_OP_MULTIPLY_ADD, 0, w, scan);
  map_backward(ERG_OP_MULTIPLY_ADD, 2, w, scan);
}

/* Keeps M'Mx for the backward pass if asked, while each block of rows is in the cache. */
static void norm_forward(const window *w, const erg_instruction *norm, bool keep) {
  const erg_dense *matrix = norm->matrix;
  const real *x = lanes_of(w->machine->values, w, norm->operands);
  real *kept = lanes_of(w->machine->kept, w, norm->operands);
  size_t stride = matrix->stride / ERG_LANES;
  for (size_t i = 0; i < stride; i++)
    kept[i] = K(0);
  double total = 0;
  for (size_t block = 0; block < matrix->blocks; block++) {
    const real *rows = (const real *)matrix->entries + block * ERG_NORM_BLOCK * stride;
    size_t begin = matrix->begin[block] / ERG_LANES;
    size_t end = matrix->end[block] / ERG_LANES;
    real sums[ERG_NORM_BLOCK] = {K(0), K(0), K(0), K(0)};
    for (size_t i = begin; i < end; i++) {
#pragma GCC unroll 4
      for (size_t row = 0; row < ERG_NORM_BLOCK; row++)
        sums[row] += rows[row * stride + i] * x[i];
    }
    double z[] = {sum_lanes(sums[0]), sum_lanes(sums[1]), sum_lanes(sums[2]), sum_lanes(sums[3])};
    total += (z[0] * z[0] + z[1] * z[1]) + (z[2] * z[2] + z[3] * z[3]);
    for (size_t i = begin; keep && i < end; i++)
      kept[i] += (z[0] * rows[i] + z[1] * rows[stride + i]) +
                 (z[2] * rows[2 * stride + i] + z[3] * rows[3 * stride + i]);
  }
  w->machine->values[norm->out.slot] = total;
}

static void norm_backward(const window *w, const erg_instruction *norm) {
  double adjoint = w->machine->adjoints[norm->out.slot];
  const real *kept = lanes_of(w->machine->kept, w, norm->operands);
  real *to = lanes_of(w->machine->adjoints, w, norm->operands);
  for (size_t i = 0; adjoint != 0 && i < w->vectors; i++)
    to[i] += 2 * adjoint * kept[i];
}

static double total_forward(const window *w, const erg_instruction *total) {
  const real *weight = (const real *)(total->operands[0].data + w->start);
  const real *x = lanes_of(w->machine->values, w, &total->operands[1]);
  real sum = K(0);
  for (size_t i = 0, count = w->vectors; i < count; i++)
    sum += IF(weight[i] != 0, weight[i] * x[i], K(0));
  return sum_lanes(sum);
}

static void total_backward(const window *w, const erg_instruction *total) {
  const real *weight = (const real *)(total->operands[0].data + w->start);
  real *to = lanes_of(w->machine->adjoints, w, &total->operands[1]);
  for (size_t i = 0, count = w->vectors; i < count; i++)
    to[i] += weight[i];
}

#endif
