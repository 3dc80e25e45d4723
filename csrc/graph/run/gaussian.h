/* The log density of a centred normal whose covariance varies, as in a Gaussian process. Its
 * arguments are the residuals and then the covariance's lower triangle, row after row. */
#ifndef ERG_GRAPH_RUN_GAUSSIAN_H
#define ERG_GRAPH_RUN_GAUSSIAN_H

#include <stddef.h>

#define ERG_GAUSSIAN_ARGUMENTS(dim) ((dim) * ((dim) + 3) / 2)
#define ERG_GAUSSIAN_WORK(dim) ((dim) * (2 * (dim) + 1))

/* NaN unless the covariance is positive definite. */
double erg_gaussian_forward(size_t dim, const double *arguments, double *work);

/* Adds to the arguments' adjoints. `work` is as the forward pass left it. */
void erg_gaussian_backward(size_t dim, double adjoint, double *work, double *adjoints);

#endif
