/* The No-U-Turn sampler. It needs a target with a gradient. */
#ifndef ERG_KERNEL_NUTS_H
#define ERG_KERNEL_NUTS_H

#include "kernel/kernel.h"
#include "kernel/metric.h"

enum { ERG_NUTS_MOST_DEPTH = 20, ERG_NUTS_MOST_TRAJECTORIES = 8 };

typedef struct {
  erg_metric_kind metric;
  int max_depth;     /* 1 .. ERG_NUTS_MOST_DEPTH */
  double step_size;  /* 0 leaves it to warm-up */
  double acceptance; /* what warm-up aims at; 0 leaves that to it too */
} erg_nuts_options;

/* The part of the kernel that its adapter sees. */
typedef struct {
  erg_kernel kernel;
  erg_nuts_options options;
  erg_metric metric;
  double step_size;
  double high_density; /* a rough step from above this log density counts as a divergence */
  size_t depth_limit;  /* options.max_depth, or less early in warm-up */
  size_t trajectories; /* in each step, one after another */
  bool was_moved;      /* before the last step, by something else */
  bool met_wall;       /* the last trajectory ended at the edge of the support */
} erg_nuts;

/* Until it is tuned, it has the unit metric, and a step size of 1 unless one is given. */
erg_kernel *erg_nuts_new(erg_arena *arena, size_t dim, const erg_nuts_options *options);

double erg_nuts_step_size(const erg_kernel *kernel);
erg_metric_kind erg_nuts_metric_kind(const erg_kernel *kernel);
void erg_nuts_inverse_metric(const erg_kernel *kernel, double *diagonal);

#endif
