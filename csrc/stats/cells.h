/* Goodness of fit for counts in cells, with a p-value that is valid at every sample size. */
#ifndef ERG_STATS_CELLS_H
#define ERG_STATS_CELLS_H

#include "base/arena.h"
#include "base/stream.h"

typedef struct {
  size_t size;
  const double *probability; /* sums to 1 */
  const double *count;       /* 0 wherever the probability is 0 */
  double total;              /* the sum of the counts */
} erg_cells;

typedef struct {
  double p_value;
  double chi_square;
  size_t freedom;
  size_t worst;  /* the cell with the least likely count */
  size_t cut;    /* the cumulative shares differ most up to and including this cell */
  double excess; /* the observed share up to there, less the expected one */
} erg_cells_result;

erg_cells_result erg_test_cells(const erg_cells *cells, erg_stream *stream, erg_arena *arena);

#endif
