/* Rank-normalised split R-hat, bulk and tail effective sizes, and the error of the mean. One sort
 * gives the quantiles, the ranks, and the ranks of the distances from the median. */
#include "stats/summary.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "base/sort.h"
#include "stats/convergence.h"
#include "stats/moments.h"
#include "stats/quantiles.h"

struct erg_summarizer {
  size_t count;      /* of all draws */
  size_t compared;   /* of the draws in half chains */
  double *split;     /* the half chains, then the draws that are in none */
  erg_series halves; /* what is being diagnosed: a function of the half chains */
  double *sorted;
  uint32_t *order;
  double *low_scores; /* the normal scores of the lower half of the ranks, 0 until first used */
  void *scratch;      /* for sorting, then for effective sizes */
  erg_lag_scratch lags;
};

erg_summarizer *erg_summarizer_new(erg_arena *arena, const erg_chains *shape) {
  erg_summarizer *work = ERG_NEW(arena, erg_summarizer, 1);
  size_t half = shape->shortest / 2;
  work->count = shape->count;
  work->compared = 2 * shape->chains * half;
  work->split = ERG_NEW(arena, double, work->count);
  work->halves = (erg_series){ERG_NEW(arena, double, work->count), 2 * shape->chains, half};
  work->sorted = ERG_NEW(arena, double, work->count);
  work->order = ERG_NEW(arena, uint32_t, work->count);
  work->low_scores = ERG_NEW(arena, double, work->compared / 2);
  work->scratch = ERG_NEW(arena, uint64_t, erg_sort_scratch(work->count));
  work->lags.arena = arena;
  return work;
}

static double *append(double *to, const double *from, size_t count) {
  memcpy(to, from, count * sizeof *to);
  return to + count;
}

static void split_chains(erg_summarizer *work, const erg_chains *chains) {
  size_t half = work->halves.length, shortest = chains->shortest;
  double *halves = work->split, *rest = work->split + work->compared;
  const double *chain = chains->values;
  for (size_t i = 0; i < chains->chains; chain += chains->lengths[i++]) {
    halves = append(halves, chain, half);
    rest = append(rest, chain + half, shortest % 2);
    halves = append(halves, chain + shortest - half, half);
    rest = append(rest, chain + shortest, chains->lengths[i] - shortest);
  }
}

static double effective_size(erg_summarizer *work) {
  return erg_effective_size(work->halves, erg_centre_chains(work->halves), work->scratch,
                            &work->lags);
}

static bool can_compare(const erg_summarizer *work) {
  return work->halves.length >= 2;
}

erg_summary erg_summarize_mean(erg_summarizer *work, const erg_chains *chains) {
  erg_summary summary = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
  split_chains(work, chains);
  double *values = work->halves.values;
  append(values, work->split, work->count);
  erg_units units;
  if (!erg_standardize(values, work->count, &units))
    return summary;
  double sd = sqrt(erg_dot(work->count, values, values) / (work->count - 1));
  summary.mean = units.mean * units.unit;
  summary.sd = sd * units.unit;
  if (can_compare(work))
    summary.mcse_mean = sd / sqrt(effective_size(work)) * units.unit;
  return summary;
}

static double tail_size(erg_summarizer *work, double probability) {
  double threshold = work->sorted[(size_t)erg_quantile_position(work->count, probability)];
  for (size_t i = 0; i < work->compared; i++)
    work->halves.values[i] = work->split[i] <= threshold;
  return effective_size(work);
}

/* Leaves in `sorted` and `order` only the draws that are in half chains. */
static void drop_uncompared(erg_summarizer *work) {
  for (size_t from = 0, to = 0; from < work->count; from++) {
    if (work->order[from] < work->compared) {
      work->sorted[to] = work->sorted[from];
      work->order[to++] = work->order[from];
    }
  }
}

static double normal_score(const erg_summarizer *work, double rank) {
  return gsl_cdf_ugaussian_Pinv((rank - 0.375) / (work->compared + 0.25));
}

/* The score shared by `ties` draws that have `below` draws under them. */
static inline double shared_score(erg_summarizer *work, size_t below, size_t ties) {
  if (ties % 2 == 0)
    return normal_score(work, below + (ties + 1) / 2.0);
  size_t index = below + ties / 2, mirror = work->compared - 1 - index;
  size_t low = index < mirror ? index : mirror;
  if (work->low_scores[low] == 0)
    work->low_scores[low] = normal_score(work, low + 1);
  return index < mirror ? work->low_scores[low] : -work->low_scores[low];
}

static void give_score(erg_summarizer *work, size_t start, size_t end, double score) {
  for (size_t i = start; i < end; i++)
    work->halves.values[work->order[i]] = score;
}

static size_t end_of_ties(const erg_summarizer *work, size_t start) {
  size_t end = start + 1;
  while (end < work->compared && work->sorted[end] == work->sorted[start])
    end++;
  return end;
}

static size_t start_of_ties(const erg_summarizer *work, size_t end) {
  size_t start = end - 1;
  while (start > 0 && work->sorted[start - 1] == work->sorted[end - 1])
    start--;
  return start;
}

static void score_ranks(erg_summarizer *work) {
  for (size_t start = 0, end; start < work->compared; start = end) {
    end = end_of_ties(work, start);
    give_score(work, start, end, shared_score(work, start, end - start));
  }
}

/* Ranks by distance from the median, walking in from both ends. Two sides that differ only by
 * rounding are tied, or else a change of units would change the ranks. */
static void score_folded_ranks(erg_summarizer *work, double median) {
  for (size_t start = 0, end = work->compared; start < end;) {
    double low = work->sorted[start], high = work->sorted[end - 1];
    double lean = (high - median) - (median - low);
    double rounding = 4 * DBL_EPSILON * (fabs(low) > fabs(high) ? fabs(low) : fabs(high));
    size_t next_start = lean <= rounding || low == high ? end_of_ties(work, start) : start;
    size_t next_end = lean >= -rounding && low != high ? start_of_ties(work, end) : end;
    size_t nearer = next_end - next_start;
    double score = shared_score(work, nearer, end - start - nearer);
    give_score(work, start, next_start, score);
    give_score(work, next_end, end, score);
    start = next_start;
    end = next_end;
  }
}

static void compare_chains(erg_summarizer *work, erg_summary *summary) {
  double lower = tail_size(work, 0.05), upper = tail_size(work, 0.95);
  summary->ess_tail = isnan(lower) || isnan(upper) ? NAN : fmin(lower, upper);

  drop_uncompared(work);
  score_ranks(work);
  erg_variances bulk = erg_centre_chains(work->halves);
  summary->ess_bulk = erg_effective_size(work->halves, bulk, work->scratch, &work->lags);

  score_folded_ranks(work, summary->q50);
  erg_variances folded = erg_centre_chains(work->halves);
  summary->rhat = fmax(erg_rhat(bulk, work->halves.length), erg_rhat(folded, work->halves.length));
}

erg_summary erg_summarize(erg_summarizer *work, const erg_chains *chains) {
  erg_summary summary = erg_summarize_mean(work, chains);
  if (isnan(summary.mean))
    return summary;
  erg_argsort(work->split, work->order, work->count, work->scratch);
  for (size_t i = 0; i < work->count; i++)
    work->sorted[i] = work->split[work->order[i]];
  summary.q05 = erg_sorted_quantile(work->sorted, work->count, 0.05);
  summary.q50 = erg_sorted_quantile(work->sorted, work->count, 0.5);
  summary.q95 = erg_sorted_quantile(work->sorted, work->count, 0.95);
  if (can_compare(work))
    compare_chains(work, &summary);
  return summary;
}
