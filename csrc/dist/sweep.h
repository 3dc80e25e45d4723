/* One operation of a family on a long array, a block at a time, by the quickest way that suits. */
#ifndef ERG_DIST_SWEEP_H
#define ERG_DIST_SWEEP_H

#include "dist/count_table.h"
#include "dist/interpolant.h"

enum { ERG_SWEEP_BLOCK = 256 };

typedef struct {
  erg_operation operation;
  erg_stream *stream;
  erg_law law;
  bool law_varies;
  /* If it does, and for draws, each parameter's values for the block, and which of them differ. */
  const double *columns[ERG_MAX_PARAMETERS];
  bool varies[ERG_MAX_PARAMETERS];
  erg_interpolant *curve; /* room for one if erg_sweep_wants_curve, else nullptr */

  /* The rest is set by erg_sweep_start. */
  erg_count_table table;
  bool inverts_draws; /* then `operation` has become ERG_QUANTILE */
} erg_sweep;

bool erg_sweep_wants_curve(const erg_sweep *sweep, size_t length);

/* Readies a sweep over `length` items. Unless the law varies, its parameters must have no fault. */
void erg_sweep_start(erg_sweep *sweep, size_t length);

/* Works on 1 to ERG_SWEEP_BLOCK items. Returns false, having drawn nothing, if a parameter or a
 * probability in the block is invalid. */
bool erg_sweep_block(erg_sweep *sweep, size_t count, const double *x, double *results);

#endif
