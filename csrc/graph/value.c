#include "graph/value.h"

#include <math.h>

static erg_value with_number(erg_value value, double number) {
  if (erg_is_constant(value))
    return erg_constant(number);
  value.number = number;
  return value;
}

erg_ref erg_value_ref(erg_builder *builder, erg_value value) {
  erg_term term = {value.node, value.scale};
  return erg_graph_linear(&builder->graph, value.offset, &term, erg_is_constant(value) ? 0 : 1);
}

/* The same value with no offset, so that its scale can move out of a product. */
static erg_value without_offset(erg_builder *builder, erg_value a) {
  return a.offset == 0 ? a : erg_node_value(erg_value_ref(builder, a), a.number);
}

erg_value erg_ternary(erg_builder *builder, erg_op op, erg_value a, erg_value b, erg_value c) {
  double number = erg_op_value(op, a.number, b.number, c.number);
  if (erg_is_constant(a) && erg_is_constant(b) && erg_is_constant(c))
    return erg_constant(number);
  erg_ref first = erg_value_ref(builder, a);
  erg_ref second = erg_value_ref(builder, b);
  erg_ref third = erg_value_ref(builder, c);
  return erg_node_value(erg_graph_apply(&builder->graph, op, first, second, third), number);
}

erg_value erg_unary(erg_builder *builder, erg_op op, erg_value a) {
  return erg_ternary(builder, op, a, erg_constant(1), erg_constant(1));
}

erg_value erg_binary(erg_builder *builder, erg_op op, erg_value a, erg_value b) {
  return erg_ternary(builder, op, a, b, erg_constant(1));
}

erg_value erg_scale(erg_value a, double factor) {
  if (erg_is_constant(a))
    return erg_constant(a.number * factor);
  return (erg_value){a.node, a.scale * factor, a.offset * factor, a.number * factor};
}

erg_value erg_shift(erg_value a, double amount) {
  return (erg_value){a.node, a.scale, a.offset + amount, a.number + amount};
}

/* In log(1 - p + 1e-300), adding the constants first would lose the one that matters. */
static erg_value add_constant(erg_builder *builder, erg_value a, double amount) {
  bool swamped = amount != 0 && isfinite(a.offset) && fabs(amount) < 1e-9 * fabs(a.offset);
  return erg_shift(swamped ? erg_unary(builder, ERG_OP_ROUNDED, a) : a, amount);
}

erg_value erg_add(erg_builder *builder, erg_value a, erg_value b) {
  if (erg_is_constant(a))
    return add_constant(builder, b, a.number);
  if (erg_is_constant(b))
    return add_constant(builder, a, b.number);
  /* The offsets go into the node: kept apart, they could grow without bound in a recurrence. */
  erg_term terms[] = {{a.node, a.scale}, {b.node, b.scale}};
  erg_ref sum = erg_graph_linear(&builder->graph, a.offset + b.offset, terms, 2);
  return erg_node_value(sum, a.number + b.number);
}

erg_value erg_subtract(erg_builder *builder, erg_value a, erg_value b) {
  return erg_add(builder, a, erg_scale(b, -1));
}

/* Scales move out of products and quotients only while that can neither overflow nor underflow. */
static bool is_moderate(double scale) {
  return fabs(scale) > 1e-60 && fabs(scale) < 1e60;
}

static erg_value scaled_node(erg_builder *builder, erg_op op, erg_ref a, erg_ref b, double scale) {
  return (erg_value){erg_graph_apply(&builder->graph, op, a, b, ERG_ONE), scale, 0, 0};
}

static erg_value as_factor(erg_builder *builder, erg_value a) {
  if (a.scale == 0 || is_moderate(a.scale))
    return without_offset(builder, a);
  return erg_node_value(erg_value_ref(builder, a), a.number);
}

erg_value erg_multiply(erg_builder *builder, erg_value a, erg_value b) {
  if (erg_is_constant(a) && (isfinite(a.number) || erg_is_constant(b)))
    return erg_scale(b, a.number);
  if (erg_is_constant(b) && isfinite(b.number))
    return erg_scale(a, b.number);
  if (erg_is_constant(a) || erg_is_constant(b))
    return erg_binary(builder, ERG_OP_MULTIPLY, a, b);
  a = as_factor(builder, a);
  b = as_factor(builder, b);
  erg_value product =
      a.node == b.node ? scaled_node(builder, ERG_OP_SQUARE, a.node, ERG_ONE, a.scale * b.scale)
                       : scaled_node(builder, ERG_OP_MULTIPLY, a.node, b.node, a.scale * b.scale);
  return with_number(product, a.number * b.number);
}

erg_value erg_square(erg_builder *builder, erg_value a) {
  return erg_multiply(builder, a, a);
}

erg_value erg_divide(erg_builder *builder, erg_value a, erg_value b) {
  double number = a.number / b.number;
  if (erg_is_constant(b) && isnormal(1 / b.number))
    return with_number(erg_scale(a, 1 / b.number), number);
  if (erg_is_constant(b) || b.scale == 0 || (erg_is_constant(a) && !is_moderate(a.number)))
    return erg_binary(builder, ERG_OP_DIVIDE, a, b);
  /* A constant numerator becomes the scale of 1 / b, which other quotients can share. */
  a = erg_is_constant(a) ? (erg_value){ERG_ONE, a.number, 0, a.number} : as_factor(builder, a);
  b = as_factor(builder, b);
  return with_number(scaled_node(builder, ERG_OP_DIVIDE, a.node, b.node, a.scale / b.scale),
                     number);
}

static erg_value whole_power(erg_builder *builder, erg_value a, int exponent) {
  erg_value power = exponent == 1 ? a : erg_square(builder, a);
  if (exponent == 3)
    return erg_multiply(builder, power, a);
  return exponent == 4 ? erg_square(builder, power) : power;
}

static erg_value power_node(erg_builder *builder, erg_value a, erg_value b) {
  if (erg_is_constant(a) && a.number > 0 && a.number != 1 && isfinite(a.number))
    return erg_unary(builder, ERG_OP_EXP, erg_scale(b, log(a.number)));
  double size = fabs(b.number);
  if (!erg_is_constant(b) || !(size == 0.5 || size == 1 || size == 2 || size == 3 || size == 4))
    return erg_binary(builder, ERG_OP_POWER, a, b);
  erg_value power =
      size == 0.5 ? erg_unary(builder, ERG_OP_SQRT, a) : whole_power(builder, a, (int)size);
  return b.number < 0 ? erg_divide(builder, erg_constant(1), power) : power;
}

erg_value erg_power(erg_builder *builder, erg_value a, erg_value b) {
  return with_number(power_node(builder, a, b), pow(a.number, b.number));
}

erg_value erg_if_less(erg_builder *builder, erg_value a, erg_value b, erg_value x, erg_value y) {
  erg_value less = erg_binary(builder, ERG_OP_LESS, a, b);
  if (erg_is_constant(less))
    return less.number != 0 ? x : y;
  return erg_ternary(builder, ERG_OP_SELECT, less, x, y);
}

bool erg_is_nonnegative(const erg_builder *builder, erg_value a) {
  return builder->graph.nodes[a.node].nonnegative && a.scale >= 0 && a.offset >= 0;
}

void erg_require(erg_builder *builder, erg_op requirement, erg_value a) {
  /* Such a value can be zero, but only on a set of no volume or by underflow. */
  if (erg_is_nonnegative(builder, a) && a.scale > 0)
    return;
  erg_sum_add(builder, &builder->validity, erg_unary(builder, requirement, a));
}

void erg_sum_add(erg_builder *builder, erg_running_sum *sum, erg_value a) {
  sum->offset += a.offset;
  sum->number += a.number;
  if (erg_is_constant(a))
    return;
  if (sum->count > 0 && sum->terms[sum->count - 1].node == a.node) {
    sum->terms[sum->count - 1].weight += a.scale;
    return;
  }
  sum->terms = erg_reserve(builder->graph.arena, sum->terms, &sum->capacity, sum->count + 1,
                           sizeof(erg_term));
  sum->terms[sum->count++] = (erg_term){a.node, a.scale};
}

erg_value erg_sum_take(erg_builder *builder, erg_running_sum *sum) {
  erg_value total = erg_constant(sum->number);
  if (sum->count > 0) {
    erg_ref node = erg_graph_linear(&builder->graph, sum->offset, sum->terms, sum->count);
    total = erg_node_value(node, sum->number);
  }
  *sum = (erg_running_sum){.terms = sum->terms, .capacity = sum->capacity};
  return total;
}
