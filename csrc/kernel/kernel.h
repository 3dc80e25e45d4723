/* A transition kernel moves a point and leaves the target invariant. It sees unconstrained
 * coordinates only, and its tuning is changed by an adapter, never by itself. */
#ifndef ERG_KERNEL_KERNEL_H
#define ERG_KERNEL_KERNEL_H

#include "base/archive.h"
#include "base/stream.h"
#include "target/target.h"

typedef struct {
  double *x;
  double log_density; /* finite, and true of x */
  double *gradient;
  bool has_gradient; /* `gradient` is true of x; whoever moves x without it clears this */
} erg_point;

/* What one step did. The caller zeroes it; fields that a kernel lacks stay zero. */
typedef struct {
  double acceptance; /* the probability of acceptance, or its mean over a trajectory */
  double step_size;
  double energy;
  int evaluations;
  int tree_depth;
  bool divergent;
} erg_step_report;

typedef struct erg_kernel erg_kernel;

typedef struct {

  bool needs_gradient;
  /* Writes to `point` only after its last evaluation, so an error leaves the point whole. It
   * allocates nothing. */
  void (*step)(erg_kernel *kernel, erg_target *target, erg_point *point, erg_stream *stream,
               erg_step_report *report);
  /* Saves or restores the tuning. */
  void (*transfer)(erg_kernel *kernel, erg_archive *archive);
} erg_kernel_type;

/* The first member of each kernel's own struct. */
struct erg_kernel {
  const erg_kernel_type *type;
};

#endif
