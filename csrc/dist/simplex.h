/* The Dirichlet and multinomial families, over `count` categories. */
#ifndef ERG_DIST_SIMPLEX_H
#define ERG_DIST_SIMPLEX_H

#include <stddef.h>

#include "base/stream.h"

/* How far from 1 the sum of a point on the simplex may be. */
constexpr double ERG_SIMPLEX_TOLERANCE = 1e-8;

/* Divides finite weights, none negative and one at least positive, by their sum. */
void erg_normalise(size_t count, double *weights);

void erg_dirichlet_draw(erg_stream *stream, size_t count, const double *alpha, double *x);
double erg_dirichlet_logpdf(size_t count, const double *alpha, const double *x);

/* `p` is normalised. */
void erg_multinomial_draw(erg_stream *stream, size_t count, double size, const double *p,
                          double *x);
double erg_multinomial_logpdf(size_t count, double size, const double *p, const double *x);

#endif
