/* Folds data into sufficient statistics.
 *
 * A sum of many squares of linear forms in the same k nodes equals a sum of k + 1 such squares,
 * the rows of the R in the forms' QR decomposition. So a normal regression costs the same for any
 * number of observations. Unlike the normal equations, this loses no accuracy. */
#ifndef ERG_GRAPH_SQUARES_H
#define ERG_GRAPH_SQUARES_H

#include "graph/terms.h"

typedef struct {
  erg_graph *graph;
  erg_term_list form; /* the linear form of one square */
  erg_term_stack stack;
} erg_squares;

erg_squares erg_squares_for(erg_graph *graph);

/* Replaces groups of squares among the terms of `sum` by fewer ones. */
void erg_fold_squares(erg_squares *squares, erg_term_list *sum);

#endif
