/* The families of vectors, as graph arithmetic. */
#ifndef ERG_GRAPH_MULTIVARIATE_H
#define ERG_GRAPH_MULTIVARIATE_H

#include "graph/value.h"

/* The logs of the weights over their sum, in place. */
void erg_log_shares(erg_builder *builder, size_t dim, erg_value *weights);

erg_value erg_dirichlet_value(erg_builder *builder, size_t dim, const erg_value *x,
                              const erg_value *alpha);

/* The counts `x` are constants. */
erg_value erg_multinomial_value(erg_builder *builder, size_t dim, const erg_value *x, double size,
                                const erg_value *log_shares);

/* The factor of a multivariate normal. */
typedef struct {
  size_t dim;
  const erg_value *lower; /* L, row after row: L L' is the covariance, or else the precision */
  bool is_precision;
  erg_value log_constant;
  /* If L is large and constant, a matrix of the graph makes residuals independent in one step. */
  bool has_matrix;
  uint32_t matrix;
  erg_value *residuals; /* room for one vector */
} erg_normal_factor;

/* Replaces the lower triangle of a symmetric matrix by its Cholesky factor. */
void erg_cholesky_values(erg_builder *builder, size_t dim, erg_value *matrix);

/* `lower` must outlive the result. */
erg_normal_factor erg_normal_factor_of(erg_builder *builder, size_t dim, const erg_value *lower,
                                       bool is_precision);

erg_value erg_mvnormal_value(erg_builder *builder, const erg_normal_factor *factor,
                             const erg_value *x, const erg_value *mean);

/* For one vector and a large covariance that varies, one dense operation beats a factor's many. */
bool erg_suits_gaussian(size_t dim, const erg_value *covariance);
erg_value erg_gaussian_value(erg_builder *builder, size_t dim, const erg_value *covariance,
                             const erg_value *x, const erg_value *mean);

/* Both matrices are Cholesky factors: of the value, and of the scale. */
erg_value erg_wishart_value(erg_builder *builder, size_t dim, const erg_value *x, erg_value df,
                            const erg_value *scale, bool inverse);

#endif
