#include "adapt/start.h"

#include <math.h>
#include <string.h>

#include "adapt/contest.h"
#include "adapt/guess.h"

enum { CLIMBS = 3 };

/* From a scale that is too small for its units, a hierarchical model pools everything and is slow
 * to recover. So if a funnel or a ridge lies ahead, this makes every positive parameter large and
 * spreads the others to match, for a climb that comes from the wide end. */
static void climb_from_wide_end(erg_contest *self) {
  erg_target *target = &self->target;
  erg_point *start = &self->rival;
  if (!erg_scout_ahead(self->climber, target, &self->best, self->best_scales))
    return;
  double largest = 1000, *scales = self->rival_scales;
  for (size_t i = 0; i < target->dim; i++)
    largest = fmax(largest, fabs(self->climber->scout.x[i]));
  if (!erg_enter_rival_near(self, log(100 * largest)))
    return;
  erg_measure_scales(self->climber, target, start, self->stream, scales);
  for (size_t i = 0; i < target->dim; i++)
    if (scales[i] > 30) /* too wide for a logarithm */
      start->x[i] += scales[i] * erg_stream_normal(self->stream);
  if (erg_enter_rival(self))
    erg_climb_rival(self);
}

const double *erg_choose_start(erg_arena *arena, erg_target *target, const double *landmark,
                               erg_stream *stream) {
  erg_contest contest = erg_contest_new(arena, target, stream);
  int most = landmark ? 1 : CLIMBS;
  for (int climbs = 0; climbs < most && erg_guess_point(target, &contest.rival, stream); climbs++)
    erg_climb_rival(&contest);
  if (landmark) {
    memcpy(contest.rival.x, landmark, target->dim * sizeof *landmark);
    if (erg_enter_rival(&contest))
      erg_climb_rival(&contest);
  }
  if (isnan(contest.summit.mass))
    return nullptr;
  if (isnan(contest.summit.height))
    climb_from_wide_end(&contest);
  return contest.best.x;
}
