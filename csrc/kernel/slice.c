/* Stepping out, doubling and shrinking, from Neal (2003), "Slice sampling", figures 3 to 6. The
 * last two take time logarithmic in the error of the first width, so units and heavy tails cost
 * little. Doubling often overshoots by far, to where a model's own code may fail, so it is kept for
 * slices that a few steps do not span. */
#include "kernel/slice.h"

#include <math.h>
#include <string.h>

enum { MOST_CELLS = 8, MOST_DOUBLINGS = 200, MOST_SHRINKS = 3000 };

typedef struct {
  erg_kernel kernel;
  erg_spread *spread;
  double *origin;
  double *direction;
  double *trial;
} slice;

/* One update. Positions on the line are in widths from the origin. */
typedef struct {
  slice *owner;
  erg_target *target;
  erg_step_report *report;
  double log_density; /* at the origin */
  double depth;       /* how far below that the slice lies */
  double trial_density;
} line;

typedef struct {
  double at;
  enum { UNKNOWN, INSIDE, OUTSIDE } side;
} mark;

/* Leaves the point in `trial`. */
static bool is_inside(line *self, double at) {
  slice *owner = self->owner;
  bool moved = false;
  for (size_t i = 0; i < self->target->dim; i++) {
    owner->trial[i] = owner->origin[i] + at * owner->direction[i];
    moved |= owner->trial[i] != owner->origin[i];
  }
  self->trial_density = self->log_density;
  if (moved) {
    self->trial_density = self->target->eval(self->target, owner->trial, nullptr);
    self->report->evaluations++;
  }
  return self->log_density - self->trial_density < self->depth;
}

static bool mark_is_inside(line *self, mark *end) {
  if (end->side == UNKNOWN)
    end->side = is_inside(self, end->at) ? INSIDE : OUTSIDE;
  return end->side == INSIDE;
}

static bool reaches_slice(line *self, mark *left, mark *right) {
  return right->side == INSIDE || mark_is_inside(self, left) || mark_is_inside(self, right);
}

/* Whether doubling from `at` could have given the same interval. */
static bool could_return(line *self, mark left, mark right, int doublings, double at) {
  bool parted = false;
  for (int i = 0; i < doublings; i++) {
    mark middle = {(left.at + right.at) / 2, UNKNOWN};
    parted |= (0 < middle.at) != (at < middle.at);
    if (at < middle.at)
      right = middle;
    else
      left = middle;
    if (parted && !reaches_slice(self, &left, &right))
      return false;
  }
  return true;
}

/* Widens a cell by whole cells until both ends are outside, unless that takes too many. Every cell
 * of the result gives the same answer. */
static bool step_out(line *self, mark *left, mark *right) {
  int cells = 1;
  for (; cells <= MOST_CELLS && mark_is_inside(self, left); cells++)
    *left = (mark){left->at - 1, UNKNOWN};
  for (; cells <= MOST_CELLS && mark_is_inside(self, right); cells++)
    *right = (mark){right->at + 1, UNKNOWN};
  return cells <= MOST_CELLS;
}

/* Whether stepping out from `at` would fail too, among the cells of which one starts at `edge`. */
static bool needs_doubling(line *self, double edge, double at) {
  mark left = {edge + floor(at - edge), UNKNOWN}, right = {left.at + 1, UNKNOWN};
  return !step_out(self, &left, &right);
}

/* Returns how often it doubled. */
static int double_out(line *self, mark *left, mark *right, erg_stream *stream) {
  int doublings = 0;
  for (; doublings < MOST_DOUBLINGS && reaches_slice(self, left, right); doublings++) {
    if (erg_stream_uniform(stream) < 0.5)
      *left = (mark){2 * left->at - right->at, UNKNOWN};
    else
      *right = (mark){2 * right->at - left->at, UNKNOWN};
  }
  return doublings;
}

static void update(line *self, erg_stream *stream) {
  self->depth = -log(erg_stream_uniform(stream));
  double edge = -erg_stream_uniform(stream);
  mark left = {edge, UNKNOWN}, right = {edge + 1, UNKNOWN};
  int doublings = 0;
  if (!step_out(self, &left, &right)) {
    left = (mark){edge, UNKNOWN};
    right = (mark){edge + 1, UNKNOWN};
    doublings = double_out(self, &left, &right, stream);
  }

  double ends[2] = {left.at, right.at};
  for (int i = 0; i < MOST_SHRINKS; i++) {
    double at = ends[0] + erg_stream_uniform(stream) * (ends[1] - ends[0]);
    bool inside = is_inside(self, at);
    double log_density = self->trial_density;
    if (inside && could_return(self, left, right, doublings, at) &&
        (doublings == 0 || needs_doubling(self, edge, at))) {
      for (size_t j = 0; j < self->target->dim; j++)
        self->owner->origin[j] += at * self->owner->direction[j];
      self->log_density = log_density;
      return;
    }
    ends[at > 0] = at;
  }
}

static void step(erg_kernel *kernel, erg_target *target, erg_point *point, erg_stream *stream,
                 erg_step_report *report) {
  slice *self = (slice *)kernel;
  size_t dim = target->dim;
  line path = {.owner = self, .target = target, .report = report};
  path.log_density = point->log_density;
  memcpy(self->origin, point->x, dim * sizeof *point->x);
  /* Sweeping forwards or backwards at random makes the whole step reversible. */
  bool backwards = erg_stream_uniform(stream) < 0.5;
  for (size_t i = 0; i < dim; i++) {
    erg_spread_axis(self->spread, backwards ? dim - 1 - i : i, self->direction);
    update(&path, stream);
  }
  memcpy(point->x, self->origin, dim * sizeof *point->x);
  point->log_density = path.log_density;
  point->has_gradient = false;
  report->acceptance = 1;
}

static void transfer(erg_kernel *kernel, erg_archive *archive) {
  erg_spread_transfer(((slice *)kernel)->spread, archive);
}

erg_kernel *erg_slice_new(erg_arena *arena, erg_spread *spread) {
  static const erg_kernel_type type = {.step = step, .transfer = transfer};
  size_t dim = spread->dim;
  double *memory = ERG_NEW(arena, double, 3 * dim);
  slice *self = ERG_NEW(arena, slice, 1);
  *self = (slice){{&type}, spread, memory, memory + dim, memory + 2 * dim};
  return &self->kernel;
}
