#include "stats/paired.h"

#include "base/cpu.h"

constexpr double SHIFT_CLIP = 2.0;
constexpr double TAIL_CLIP = 2.6;

enum { LEARNT_CELLS = 16, FIRST_LESSON = 40 };

static const double SCORE_WEIGHTS[ERG_SCORES] = {0.40, 0.28, 0.10, 0.10, 0.03, 0.05, 0.02, 0.02};

static double clamp(double value, double least, double most) {
  return value < least ? least : value > most ? most : value;
}

static void fill_raw_scores(float *scores, const erg_bins *bins, size_t bin) {
  double deviate = clamp(bins->deviate[bin], -TAIL_CLIP, TAIL_CLIP);
  double square = deviate * deviate / (TAIL_CLIP * TAIL_CLIP);
  scores[ERG_SCORE_SHIFT] = (float)(0.5 + clamp(deviate / SHIFT_CLIP, -1, 1) / 2);
  scores[ERG_SCORE_SPREAD] = (float)square;
  scores[ERG_SCORE_UPPER_TAIL] = deviate > 0 ? (float)square : 0;
  scores[ERG_SCORE_LOWER_TAIL] = deviate < 0 ? (float)square : 0;
  scores[ERG_SCORE_SKEW] = (float)(0.5 + cos(3 * M_PI * bins->rank[bin]) / 2);
  scores[ERG_SCORE_CORE] = (float)(0.5 + cos(2 * M_PI * bins->rank[bin]) / 2);
  scores[ERG_SCORE_UNSEEN] = bin == ERG_ABSENT || !bins->seen[bin] ? 1 : 0;
}

/* A discrete statistic's few scores are stretched over [0, 1], since no stake can exceed 1. */
static void stretch_score(erg_watch *watch, const erg_bins *bins, size_t score) {
  double least = 1, most = 0;
  for (size_t bin = 0; bin < ERG_BINS; bin++)
    if (bins->seen[bin]) {
      least = fmin(least, watch->scores[bin][score]);
      most = fmax(most, watch->scores[bin][score]);
    }
  if (most <= least) {
    least = 0;
    most = 1;
  }
  for (size_t bin = 0; bin < ERG_BINS; bin++)
    watch->scores[bin][score] =
        erg_exact_score(clamp((watch->scores[bin][score] - least) / (most - least), 0, 1));
}

erg_paired erg_paired_new(const erg_features *features, double least_stake, erg_arena *arena) {
  erg_paired self = {.bets = erg_bets_new(features->count * ERG_SCORES, least_stake, arena),
                     .features = features,
                     .watches = ERG_NEW(arena, erg_watch, features->count),
                     .next_lesson = FIRST_LESSON};
  for (size_t i = 0; i < features->count; i++) {
    erg_watch *watch = &self.watches[i];
    for (size_t bin = 0; bin < ERG_BINS; bin++)
      fill_raw_scores(watch->scores[bin], &features->bins[i], bin);
    for (size_t score = 0; score < ERG_SCORES; score++) {
      stretch_score(watch, &features->bins[i], score);
      watch->moments.reference_share[score] = 0.5;
      erg_bets_endow(&self.bets, i * ERG_SCORES + score,
                     erg_feature_weight(features, i) * SCORE_WEIGHTS[score]);
    }
  }
  return self;
}

/* The last state counts twice, since a slow chain shows most of a bug there. Without references
 * the start stands in for one. */
ERG_CLONED static void score_replicate(erg_watch *restrict watch, const uint8_t *bins,
                                       size_t stride, const erg_replicate *replicate, double trust,
                                       double *restrict outcome) {
  size_t visited = replicate->visited, references = replicate->references;
  double per_state = trust / (double)(visited + 1);
  double per_reference = references ? trust / (double)references : 0;
  const float *start = watch->scores[bins[0]];
  float changes[ERG_SCORES] = {}, offsets[ERG_SCORES] = {};
  watch->start[bins[0]] += trust;
  watch->reference[bins[0]] += references ? 0 : trust;
  for (size_t row = 1; row <= visited + 1; row++) {
    size_t bin = bins[(row <= visited ? row : visited) * stride];
    watch->after[bin] += per_state;
    for (size_t score = 0; score < ERG_SCORES; score++)
      changes[score] += watch->scores[bin][score] - start[score];
  }
  for (size_t row = visited + 1; row <= visited + references; row++) {
    size_t bin = bins[row * stride];
    watch->reference[bin] += per_reference;
    for (size_t score = 0; score < ERG_SCORES; score++)
      offsets[score] += start[score] - watch->scores[bin][score];
  }
  erg_moments *sums = &watch->moments;
  for (size_t score = 0; score < ERG_SCORES; score++) {
    double change = changes[score] * per_state, offset = offsets[score] * per_reference;
    outcome[score] = change + sums->reference_share[score] * offset;
    sums->change[score] += change;
    sums->offset[score] += offset;
    sums->change_squared[score] += change * change;
    sums->offset_squared[score] += offset * offset;
    sums->product[score] += change * offset;
  }
}

static bool has_changed(const erg_features *features, const erg_replicate *replicate,
                        size_t feature) {
  double start = replicate->values[feature];
  for (size_t row = 1; row <= replicate->visited; row++) {
    double value = replicate->values[row * features->count + feature];
    if (erg_direction(&features->bins[feature], start, value) || isnan(value) != isnan(start))
      return true;
  }
  return false;
}

void erg_paired_add(erg_paired *self, const erg_replicate *replicate, double trust) {
  size_t count = self->features->count, end = replicate->visited * count;
  for (size_t i = 0; i < count; i++) {
    erg_watch *watch = &self->watches[i];
    score_replicate(watch, replicate->bins + i, count, replicate, trust,
                    self->bets.outcome + i * ERG_SCORES);
    const float *deviate = self->features->bins[i].deviate;
    double distance = deviate[replicate->bins[end + i]] - deviate[replicate->bins[i]];
    watch->travel += distance * distance;
    watch->changes += has_changed(self->features, replicate, i);
  }
  erg_bets_settle(&self->bets);
  self->replicates++;
}

double erg_paired_expected(const erg_watch *watch, size_t bin) {
  double share = watch->moments.reference_share[ERG_SCORE_SHIFT];
  return (1 - share) * watch->start[bin] + share * watch->reference[bin];
}

static size_t learnt_cell(const erg_bins *bins, size_t bin) {
  return bin == ERG_ABSENT ? LEARNT_CELLS : (size_t)(bins->rank[bin] * LEARNT_CELLS);
}

/* Scores each cell by its excess so far, so that a wrong shape of any kind is caught in the end. */
static void learn_score(erg_watch *watch, const erg_bins *bins) {
  double excess[LEARNT_CELLS + 1] = {}, total[LEARNT_CELLS + 1] = {}, largest = 1e-9;
  for (size_t bin = 0; bin < ERG_BINS; bin++) {
    double expected = erg_paired_expected(watch, bin);
    excess[learnt_cell(bins, bin)] += watch->after[bin] - expected;
    total[learnt_cell(bins, bin)] += watch->after[bin] + expected;
  }
  for (size_t cell = 0; cell <= LEARNT_CELLS; cell++) {
    excess[cell] /= total[cell] + 4;
    largest = fmax(largest, fabs(excess[cell]));
  }
  for (size_t bin = 0; bin < ERG_BINS; bin++)
    watch->scores[bin][ERG_SCORE_LEARNT] =
        erg_exact_score(0.5 + excess[learnt_cell(bins, bin)] / largest / 2);
}

static double outcome_squares(const erg_moments *sums, size_t score) {
  double share = sums->reference_share[score];
  return sums->change_squared[score] +
         share * (2 * sums->product[score] + share * sums->offset_squared[score]);
}

/* Picks the share that would have made the outcomes least noisy, and returns their z with it. */
static double review_score(erg_moments *sums, size_t score) {
  double offsets = sums->offset_squared[score];
  double share = offsets > 0 ? clamp(-sums->product[score] / offsets, 0, 1) : 0;
  sums->reference_share[score] = share;
  double sum = sums->change[score] + share * sums->offset[score];
  double squares = outcome_squares(sums, score);
  /* A rare event that has not yet followed a step still has a count's variance. */
  if (score == ERG_SCORE_UNSEEN)
    squares = fmax(squares, -sum);
  return squares > 1e-12 ? sum / sqrt(squares) : 0;
}

void erg_paired_review(erg_paired *self) {
  bool lesson = self->replicates >= self->next_lesson;
  if (lesson)
    self->next_lesson = self->replicates + self->replicates / 2;
  for (size_t i = 0; i < self->features->count; i++) {
    for (size_t score = 0; score < ERG_SCORES; score++)
      self->bets.z[i * ERG_SCORES + score] = review_score(&self->watches[i].moments, score);
    if (lesson)
      learn_score(&self->watches[i], &self->features->bins[i]);
  }
}

double erg_paired_noise(const erg_paired *self, size_t feature) {
  double squares = outcome_squares(&self->watches[feature].moments, ERG_SCORE_SHIFT);
  return 2 * SHIFT_CLIP * sqrt(fmax(squares, 0) / (double)self->replicates);
}
