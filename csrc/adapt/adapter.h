/* An adapter watches one kernel through warm-up and tunes it. After the last warm-up step the
 * kernel is frozen: nobody calls the adapter again. */
#ifndef ERG_ADAPT_ADAPTER_H
#define ERG_ADAPT_ADAPTER_H

#include "kernel/kernel.h"

/* What is known before the first step. */
typedef struct {
  size_t steps; /* how many times `observe` will be called */
  /* Draws from the prior on the unconstrained scale, row after row; there may be none. They are
   * valid only while the adapter is being made. */
  const double *prior_draws;
  size_t prior_count;
} erg_warmup_plan;

typedef struct erg_adapter erg_adapter;

/* None of these allocates. */
typedef struct {
  /* Called once, before the first step, also when warm-up has no steps. It may move the point to
   * a better start, in bounded time. */
  void (*start)(erg_adapter *adapter, erg_target *target, erg_point *point, erg_stream *stream);
  /* Called after each warm-up step. The last call leaves the final tuning in the kernel. */
  void (*observe)(erg_adapter *adapter, erg_target *target, const erg_point *point,
                  erg_stream *stream, const erg_step_report *report);
  void (*transfer)(erg_adapter *adapter, erg_archive *archive);
} erg_adapter_type;

/* The first member of each adapter's own struct. */
struct erg_adapter {
  const erg_adapter_type *type;
};

#endif
