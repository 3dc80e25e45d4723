/* A dense metric from the curvature of the target. It costs one gradient a dimension, where an
 * estimate from draws costs several trajectories a dimension. */
#ifndef ERG_ADAPT_HESSIAN_H
#define ERG_ADAPT_HESSIAN_H

#include "kernel/metric.h"
#include "target/target.h"

typedef struct erg_hessian erg_hessian;

/* Room to work in. It keeps nothing between calls. */
erg_hessian *erg_hessian_new(erg_arena *arena, size_t dim);

/* Keeps the metric's scales, and makes its inverse mass matrix the inverse of minus the Hessian at
 * x, by differences of gradients. Returns false, changing nothing, unless that is positive
 * definite. */
bool erg_fit_hessian(erg_hessian *hessian, erg_target *target, const double *x, erg_metric *metric);

/* The log of how much more volume a normal density with the curvature at x has than one with these
 * scales and no correlation. NaN unless x is a peak. */
double erg_log_volume(erg_hessian *hessian, erg_target *target, const double *x,
                      const double *scales);

#endif
