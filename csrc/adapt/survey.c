#include "adapt/survey.h"

#include <math.h>
#include <string.h>

#include "adapt/guess.h"
#include "adapt/line_search.h"

enum { FIRST_CLIMBS = 3, MOST_SCANNED = 8 };
enum { FEWEST_CLIMBS = 20, CLIMBS_PER_SURPRISE = 25, MOST_CLIMBS = 200 };
enum { FEWEST_EVALUATIONS = 2000, MOST_EVALUATIONS = 25000 };
enum { FROM_EDGE, FROM_CORNER, FROM_NEIGHBOUR, FROM_AFAR, PLAIN, KINDS_OF_CLIMB };

typedef struct {
  erg_contest contest;
  erg_guesses guesses;
  size_t guesses_used;
} surveyor;

/* A fitted curve that has underflowed leaves a plateau, from which no slope leads to the data. With
 * all its parameters large, or all small, a scan of one of them usually brings it back. */
static bool enter_corner(erg_contest *self, double centre) {
  if (!erg_enter_rival_near(self, centre))
    return false;
  size_t dim = self->target.dim, first = erg_stream_below(self->stream, dim);
  for (size_t i = 0; i < dim; i++)
    erg_scan_coordinate(&self->target, &self->rival, (first + i) % dim, self->stream);
  return true;
}

/* The same, with only the scan that gains most. Another, taken first, might lead to the plateau. */
static bool enter_edge(erg_contest *self, double centre) {
  if (!erg_enter_rival_near(self, centre))
    return false;
  erg_point *start = &self->rival;
  double corner = start->log_density, highest = corner, place = start->x[0];
  size_t chosen = 0;
  for (size_t i = 0; i < self->target.dim; i++) {
    double kept = start->x[i];
    erg_scan_coordinate(&self->target, start, i, self->stream);
    if (start->log_density > highest) {
      highest = start->log_density;
      place = start->x[i];
      chosen = i;
    }
    start->x[i] = kept;
    start->log_density = corner;
  }
  start->x[chosen] = place;
  start->log_density = highest;
  return true;
}

/* The best point, with some coordinates drawn again. */
static bool enter_neighbour(erg_contest *self) {
  for (size_t i = 0; i < self->target.dim; i++) {
    double x = self->best.x[i];
    double reach = erg_stream_below(self->stream, 2) ? 1 + 0.3 * fabs(x) : 0;
    self->rival.x[i] = x + reach * erg_stream_normal(self->stream);
  }
  return erg_enter_rival(self);
}

/* From 5 to 200 standard deviations off the best point: beyond a valley that no chain crosses. */
static bool enter_from_afar(erg_contest *self) {
  double reach = 5 * pow(40, erg_stream_uniform(self->stream));
  for (size_t i = 0; i < self->target.dim; i++)
    self->rival.x[i] =
        self->best.x[i] + reach * self->best_scales[i] * erg_stream_normal(self->stream);
  return erg_enter_rival(self);
}

static bool enter_guess(surveyor *self) {
  size_t dim = self->contest.target.dim, next = self->guesses_used++ % self->guesses.count;
  memcpy(self->contest.rival.x, self->guesses.points + next * dim, dim * sizeof(double));
  return erg_enter_rival(&self->contest);
}

static bool enter_in_turn(surveyor *self, int turn) {
  erg_contest *contest = &self->contest;
  int kind = turn % KINDS_OF_CLIMB;
  if (kind == FROM_NEIGHBOUR)
    return enter_neighbour(contest);
  if (kind == FROM_AFAR)
    return enter_from_afar(contest);
  if (self->guesses.count > 0)
    return enter_guess(self);
  if (kind == PLAIN || contest->target.dim > MOST_SCANNED)
    return erg_enter_rival_near(contest, 0);
  double centre = (turn / KINDS_OF_CLIMB % 2 ? -1 : 1) * erg_guess_between(contest->stream, 4, 12);
  return kind == FROM_EDGE ? enter_edge(contest, centre) : enter_corner(contest, -centre);
}

/* Returns how many of the climbs were surprises. */
static int climb_first(surveyor *self) {
  erg_contest *contest = &self->contest;
  int surprises = 0;
  for (int climbs = 0; climbs < FIRST_CLIMBS; climbs++) {
    bool guessed = self->guesses.count > 0 && enter_guess(self);
    if (!guessed && !erg_guess_point(contest->inner, &contest->rival, contest->stream))
      break;
    surprises += erg_climb_rival(contest);
  }
  return surprises;
}

/* The more that climbs disagree, the likelier it is that few of them reach the best peak. */
static bool goes_on(const erg_contest *contest, int climbs, int surprises) {
  if (climbs >= MOST_CLIMBS || contest->evaluations >= MOST_EVALUATIONS)
    return false;
  return climbs < FEWEST_CLIMBS + CLIMBS_PER_SURPRISE * surprises ||
         contest->evaluations < FEWEST_EVALUATIONS;
}

static erg_landmarks landmarks_of(const erg_contest *contest) {
  if (isnan(contest->summit.height))
    return (erg_landmarks){.starts = {contest->best.x}, .count = 1};
  erg_landmarks found = {.has_several_peaks = contest->peak_count > 1};
  double least = contest->peaks[0].summit.mass - ERG_DECISIVE_GAIN;
  for (size_t i = 0; i < contest->peak_count && contest->peaks[i].summit.mass >= least; i++)
    found.starts[found.count++] = contest->peaks[i].start;
  return found;
}

erg_landmarks erg_survey(erg_arena *arena, erg_target *target, erg_guesses guesses,
                         erg_stream *stream) {
  surveyor self = {.contest = erg_contest_new(arena, target, stream), .guesses = guesses};
  erg_contest *contest = &self.contest;
  int surprises = climb_first(&self);
  if (isnan(contest->summit.mass))
    return (erg_landmarks){.count = 0};
  for (int turn = 0; goes_on(contest, turn, surprises); turn++) {
    double before = contest->summit.mass;
    if (enter_in_turn(&self, turn))
      erg_climb_rival(contest);
    surprises += contest->summit.mass > before;
  }
  return landmarks_of(contest);
}
