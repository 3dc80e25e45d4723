#include "graph/multivariate.h"

#include <math.h>

#include "base/linalg.h"
#include "base/special.h"
#include "graph/densities.h"
#include "graph/run/gaussian.h"

/* Smaller normals stay as sums of squares, which vectorise and fold across observations. */
enum { SMALLEST_MATRIX = 9 };

static erg_value total_of(erg_builder *builder, size_t dim, const erg_value *values) {
  erg_value total = erg_constant(0);
  for (size_t i = 0; i < dim; i++)
    total = erg_add(builder, total, values[i]);
  return total;
}

void erg_log_shares(erg_builder *builder, size_t dim, erg_value *weights) {
  erg_value total = total_of(builder, dim, weights);
  erg_require(builder, ERG_OP_REQUIRE_POSITIVE, total);
  erg_value log_total = erg_log_value(builder, total);
  for (size_t i = 0; i < dim; i++) {
    erg_require(builder, ERG_OP_REQUIRE_NONNEGATIVE, weights[i]);
    weights[i] = erg_subtract(builder, erg_log_value(builder, weights[i]), log_total);
  }
}

erg_value erg_dirichlet_value(erg_builder *builder, size_t dim, const erg_value *x,
                              const erg_value *alpha) {
  erg_value density = erg_unary(builder, ERG_OP_LGAMMA, total_of(builder, dim, alpha));
  erg_value least = x[0];
  for (size_t i = 0; i < dim; i++) {
    erg_require(builder, ERG_OP_REQUIRE_POSITIVE, alpha[i]);
    erg_value kernel = erg_weighted_log_value(builder, erg_shift(alpha[i], -1), x[i]);
    erg_value term = erg_subtract(builder, kernel, erg_unary(builder, ERG_OP_LGAMMA, alpha[i]));
    density = erg_add(builder, density, term);
    least = erg_binary(builder, ERG_OP_MIN, least, x[i]);
  }
  erg_value outside = erg_constant(-INFINITY);
  erg_value excess = erg_unary(builder, ERG_OP_ABS, erg_shift(total_of(builder, dim, x), -1));
  density = erg_if_less(builder, least, erg_constant(0), outside, density);
  return erg_if_less(builder, erg_constant(1e-8), excess, outside, density);
}

erg_value erg_multinomial_value(erg_builder *builder, size_t dim, const erg_value *x, double size,
                                const erg_value *log_shares) {
  erg_value density = erg_constant(erg_lgamma(size + 1));
  for (size_t i = 0; i < dim; i++) {
    double count = x[i].number;
    if (!erg_domain_has(&erg_count, count))
      return erg_constant(-INFINITY);
    size -= count;
    if (count > 0)
      density = erg_add(builder, density,
                        erg_shift(erg_scale(log_shares[i], count), -erg_lgamma(count + 1)));
  }
  return size == 0 ? density : erg_constant(-INFINITY);
}

/* start - a . b */
static erg_value less_products(erg_builder *builder, erg_value start, size_t count,
                               const erg_value *a, const erg_value *b) {
  for (size_t k = 0; k < count; k++)
    if (!erg_is_constant(a[k]) || a[k].number != 0)
      start = erg_subtract(builder, start, erg_multiply(builder, a[k], b[k]));
  return start;
}

void erg_cholesky_values(erg_builder *builder, size_t dim, erg_value *matrix) {
  for (size_t i = 0; i < dim && !builder->graph.too_large; i++) {
    erg_value *row = matrix + i * dim;
    for (size_t j = 0; j < i; j++) {
      erg_value rest = less_products(builder, row[j], j, row, matrix + j * dim);
      row[j] = erg_divide(builder, rest, matrix[j * dim + j]);
    }
    erg_value pivot = less_products(builder, row[i], i, row, row);
    erg_require(builder, ERG_OP_REQUIRE_POSITIVE, pivot);
    row[i] = erg_unary(builder, ERG_OP_SQRT, pivot);
  }
}

static bool is_constant_triangle(size_t dim, const erg_value *lower) {
  for (size_t i = 0; i < dim; i++)
    for (size_t j = 0; j <= i; j++)
      if (!erg_is_constant(lower[i * dim + j]))
        return false;
  return true;
}

/* The inverse of L, or for a precision its transpose. */
static erg_matrix whitening_matrix(const erg_normal_factor *factor, erg_arena *arena) {
  size_t dim = factor->dim;
  double *entries = ERG_NEW(arena, double, dim *dim);
  for (size_t i = 0; i < dim; i++) {
    const erg_value *row = factor->lower + i * dim;
    for (size_t j = 0; j <= i && factor->is_precision; j++)
      entries[j * dim + i] = row[j].number;
    if (factor->is_precision)
      continue;
    entries[i * dim + i] = 1 / row[i].number;
    for (size_t j = 0; j < i; j++)
      erg_axpy(j + 1, -row[j].number / row[i].number, entries + j * dim, entries + i * dim);
  }
  return (erg_matrix){entries, dim, dim};
}

erg_normal_factor erg_normal_factor_of(erg_builder *builder, size_t dim, const erg_value *lower,
                                       bool is_precision) {
  erg_graph *graph = &builder->graph;
  erg_normal_factor factor = {.dim = dim,
                              .lower = lower,
                              .is_precision = is_precision,
                              .log_constant = erg_constant(-(double)dim * ERG_LOG_SQRT_2PI),
                              .residuals = ERG_NEW(graph->arena, erg_value, dim)};
  for (size_t i = 0; i < dim; i++) {
    erg_value term = erg_scale(erg_log_value(builder, lower[i * dim + i]), is_precision ? 1 : -1);
    factor.log_constant = erg_add(builder, factor.log_constant, term);
  }
  factor.has_matrix = dim >= SMALLEST_MATRIX && is_constant_triangle(dim, lower);
  if (factor.has_matrix)
    factor.matrix = erg_graph_matrix(graph, whitening_matrix(&factor, graph->arena));
  return factor;
}

static erg_value norm_by_matrix(erg_builder *builder, const erg_normal_factor *factor) {
  erg_graph *graph = &builder->graph;
  size_t dim = factor->dim;
  erg_term *terms = ERG_NEW(graph->arena, erg_term, dim);
  double number = 0;
  for (size_t i = 0; i < dim; i++) {
    terms[i].node = erg_value_ref(builder, factor->residuals[i]);
    double z = 0;
    for (size_t j = 0; j < dim; j++)
      z += graph->matrices[factor->matrix].entries[i * dim + j] * factor->residuals[j].number;
    number += z * z;
  }
  bool is_constant = true;
  for (size_t i = 0; i < dim; i++)
    is_constant &= erg_is_constant(factor->residuals[i]);
  erg_value norm =
      is_constant
          ? erg_constant(number)
          : erg_node_value(erg_graph_dense(graph, ERG_OP_NORM, factor->matrix, terms, dim), number);
  graph->arena->release(graph->arena, terms);
  return norm;
}

static erg_value norm_by_rows(erg_builder *builder, const erg_normal_factor *factor) {
  size_t dim = factor->dim;
  erg_value *z = factor->residuals;
  erg_value norm = erg_constant(0);
  for (size_t i = 0; i < dim; i++) {
    const erg_value *row = factor->lower + i * dim;
    if (factor->is_precision) {
      z[i] = erg_multiply(builder, row[i], z[i]);
      for (size_t j = i + 1; j < dim; j++)
        z[i] = erg_add(builder, z[i], erg_multiply(builder, factor->lower[j * dim + i], z[j]));
    } else {
      z[i] = erg_divide(builder, less_products(builder, z[i], i, row, z), row[i]);
    }
    norm = erg_add(builder, norm, erg_square(builder, z[i]));
  }
  return norm;
}

erg_value erg_mvnormal_value(erg_builder *builder, const erg_normal_factor *factor,
                             const erg_value *x, const erg_value *mean) {
  for (size_t i = 0; i < factor->dim; i++)
    factor->residuals[i] = erg_subtract(builder, x[i], mean[i]);
  erg_value norm =
      factor->has_matrix ? norm_by_matrix(builder, factor) : norm_by_rows(builder, factor);
  return erg_add(builder, erg_scale(norm, -0.5), factor->log_constant);
}

bool erg_suits_gaussian(size_t dim, const erg_value *covariance) {
  return dim >= SMALLEST_MATRIX && !is_constant_triangle(dim, covariance);
}

erg_value erg_gaussian_value(erg_builder *builder, size_t dim, const erg_value *covariance,
                             const erg_value *x, const erg_value *mean) {
  erg_arena *arena = builder->graph.arena;
  size_t count = ERG_GAUSSIAN_ARGUMENTS(dim);
  erg_term *terms = ERG_NEW(arena, erg_term, count);
  double *numbers = ERG_NEW(arena, double, count + ERG_GAUSSIAN_WORK(dim));
  for (size_t i = 0, next = dim; i < dim; i++) {
    erg_value residual = erg_subtract(builder, x[i], mean[i]);
    terms[i].node = erg_value_ref(builder, residual);
    numbers[i] = residual.number;
    for (size_t j = 0; j <= i; j++, next++) {
      terms[next].node = erg_value_ref(builder, covariance[i * dim + j]);
      numbers[next] = covariance[i * dim + j].number;
    }
  }
  erg_ref node = erg_graph_dense(&builder->graph, ERG_OP_GAUSSIAN, (uint32_t)dim, terms, count);
  erg_value density = erg_node_value(node, erg_gaussian_forward(dim, numbers, numbers + count));
  /* Zero times NaN: a covariance that is not positive definite makes the point invalid. */
  erg_sum_add(builder, &builder->validity, erg_scale(density, 0));
  arena->release(arena, terms);
  arena->release(arena, numbers);
  return density;
}

erg_value erg_wishart_value(erg_builder *builder, size_t dim, const erg_value *x, erg_value df,
                            const erg_value *scale, bool inverse) {
  double size = (double)dim;
  erg_require(builder, ERG_OP_REQUIRE_POSITIVE, erg_shift(df, 1 - size));
  erg_normal_factor divisor = erg_normal_factor_of(builder, dim, inverse ? x : scale, false);
  const erg_value *dividend = inverse ? scale : x;
  erg_value density =
      erg_shift(erg_scale(df, -0.5 * size * M_LN2), -0.25 * size * (size - 1) * log(M_PI));
  for (size_t j = 0; j < dim; j++) {
    for (size_t i = 0; i < dim; i++)
      divisor.residuals[i] = i < j ? erg_constant(0) : dividend[i * dim + j];
    erg_value log_ratio = erg_subtract(builder, erg_log_value(builder, dividend[j * dim + j]),
                                       erg_log_value(builder, divisor.lower[j * dim + j]));
    erg_value terms[] = {
        erg_multiply(builder, df, log_ratio),
        erg_scale(erg_log_value(builder, x[j * dim + j]), -(size + 1)),
        erg_scale(norm_by_rows(builder, &divisor), -0.5),
        erg_scale(erg_unary(builder, ERG_OP_LGAMMA, erg_scale(erg_shift(df, -(double)j), 0.5)),
                  -1)};
    density = erg_add(builder, density, total_of(builder, 4, terms));
  }
  return density;
}
