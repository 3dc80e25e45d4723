/* The summary of one quantity's draws. */
#ifndef ERG_STATS_SUMMARY_H
#define ERG_STATS_SUMMARY_H

#include "base/arena.h"

/* Chains of any lengths, one after another. None is empty, and `count` is below 2^32. */
typedef struct {
  double *values;
  const size_t *lengths;
  size_t chains;
  size_t count;
  size_t shortest;
} erg_chains;

/* NaN stands for undefined. */
typedef struct {
  double mean, sd, q05, q50, q95, mcse_mean, rhat, ess_bulk, ess_tail;
} erg_summary;

typedef struct erg_summarizer erg_summarizer;

/* Working memory for any chains with the lengths of these. It keeps the arena, to take more. */
erg_summarizer *erg_summarizer_new(erg_arena *arena, const erg_chains *shape);

/* Moments and quantiles use every draw; comparisons of chains use as many of each as the shortest
 * has. One value that is not finite makes everything undefined. */
erg_summary erg_summarize(erg_summarizer *work, const erg_chains *chains);

/* The same without the sorting: only `mean`, `sd` and `mcse_mean` are defined. */
erg_summary erg_summarize_mean(erg_summarizer *work, const erg_chains *chains);

#endif
