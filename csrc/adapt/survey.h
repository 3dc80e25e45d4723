/* A wide search for the peaks of a density, which all the chains of a run share. */
#ifndef ERG_ADAPT_SURVEY_H
#define ERG_ADAPT_SURVEY_H

#include "adapt/contest.h"

typedef struct {
  const double *points; /* one after another */
  size_t count;
} erg_guesses;

typedef struct {
  const double *starts[ERG_MOST_PEAKS]; /* one on each peak that matters, the heaviest first */
  size_t count;                         /* 0 if the density was finite nowhere */
  bool has_several_peaks;               /* whether they matter or not */
} erg_landmarks;

/* Climbs from many places. Without guesses, such as draws from the prior, some of those are
 * extreme. The target has at most ERG_MOST_WEIGHED dimensions. */
erg_landmarks erg_survey(erg_arena *arena, erg_target *target, erg_guesses guesses,
                         erg_stream *stream);

#endif
