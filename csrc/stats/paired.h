/* Bets that a kernel does not leave the joint distribution of state and data invariant.
 *
 * A replicate is a start, the states that the kernel reached from it, and fresh references. Each
 * feature has a few scores in [0, 1]. With A, S and R a score's means over the three, a lane's
 * outcome is (A - S) + w (S - R), where w in [0, 1] is chosen from earlier replicates. */
#ifndef ERG_STATS_PAIRED_H
#define ERG_STATS_PAIRED_H

#include "stats/bets.h"
#include "stats/features.h"

enum {
  ERG_SCORE_SHIFT,
  ERG_SCORE_SPREAD,
  ERG_SCORE_UPPER_TAIL,
  ERG_SCORE_LOWER_TAIL,
  ERG_SCORE_SKEW,
  ERG_SCORE_CORE,   /* bets faster than the spread on a gross change of width */
  ERG_SCORE_UNSEEN, /* the value is absent, or in a bin that the pilot left empty */
  ERG_SCORE_LEARNT, /* high where earlier replicates ended too often */
  ERG_SCORES
};

/* Sums over replicates of a change A - S, an offset S - R, and their products; and w. */
typedef struct {
  double change[ERG_SCORES], offset[ERG_SCORES];
  double change_squared[ERG_SCORES], offset_squared[ERG_SCORES], product[ERG_SCORES];
  double reference_share[ERG_SCORES];
} erg_moments;

typedef struct {
  float scores[ERG_BINS][ERG_SCORES];
  erg_moments moments;
  double after[ERG_BINS], start[ERG_BINS], reference[ERG_BINS]; /* histograms */
  double travel;  /* the sum of squared distances from start to end, in normal deviates */
  size_t changes; /* replicates in which the value changed */
} erg_watch;

typedef struct {
  erg_bets bets; /* ERG_SCORES lanes per feature */
  const erg_features *features;
  erg_watch *watches;
  size_t replicates, next_lesson;
} erg_paired;

/* The features of a replicate's rows: the start, `visited` states, then `references`. */
typedef struct {
  const double *values;
  const uint8_t *bins;
  size_t visited, references;
} erg_replicate;

erg_paired erg_paired_new(const erg_features *features, double least_stake, erg_arena *arena);

/* `trust`, in (0, 1], scales down the outcomes of a noisier kind of replicate. */
void erg_paired_add(erg_paired *self, const erg_replicate *replicate, double trust);

/* Brings each lane's z up to date, and tunes the next bets to the replicates so far. */
void erg_paired_review(erg_paired *self);

/* How often a correct sampler would have been seen in the bin, to set beside `after`. */
double erg_paired_expected(const erg_watch *watch, size_t bin);

/* The standard deviation of one replicate's outcome for a shift, in normal deviates. */
double erg_paired_noise(const erg_paired *self, size_t feature);

#endif
