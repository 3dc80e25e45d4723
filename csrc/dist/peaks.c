/* The density is read along an even grid, and along ladders of round numbers that lead away from 0
 * and from each end, so that every scale is seen. A hump is a stretch where it lies above the
 * chord between its neighbours, which shows a peak on a slope too. */
#include "dist/peaks.h"

#include <float.h>
#include <math.h>

enum { EVEN_POINTS = 1 << 16, USUAL_DECADES = 9, LOWEST_DECADE = -100, MOST_ZOOMS = 50 };

/* A smaller relative rise above the chord may be rounding. */
constexpr double LEAST_RISE = 1e-7;

typedef struct {
  double x, height;
} reading;

typedef struct {
  reading before, at, after;
} stretch;

typedef struct {
  erg_arena *arena;
  const erg_curve *curve;
  erg_places *peaks;
  stretch latest, top; /* `top` rises the most in the present hump */
  bool in_hump;
  bool any_mass;
  bool all_scales;
} search;

void erg_add_place(erg_arena *arena, erg_places *places, double x) {
  places->at = erg_reserve(arena, places->at, &places->capacity, places->count + 1, sizeof x);
  places->at[places->count++] = x;
}

static reading read_at(const search *self, double x) {
  return (reading){x, erg_curve_at(self->curve, x)};
}

static double rise(const stretch *base, reading point) {
  double along = (point.x - base->before.x) / (base->after.x - base->before.x);
  return point.height - (base->before.height + along * (base->after.height - base->before.height));
}

/* The search may have met only the foot of the peak. */
static double climb(const search *self, const stretch *base) {
  stretch near = *base;
  for (int zoom = 0; zoom < MOST_ZOOMS; zoom++) {
    reading left = read_at(self, 0.5 * near.before.x + 0.5 * near.at.x);
    reading right = read_at(self, 0.5 * near.at.x + 0.5 * near.after.x);
    if (rise(base, left) > fmax(rise(base, near.at), rise(base, right)))
      near = (stretch){near.before, left, near.at};
    else if (rise(base, right) > rise(base, near.at))
      near = (stretch){near.at, right, near.after};
    else
      near = (stretch){left, near.at, right};
  }
  return near.at.x;
}

static void end_hump(search *self) {
  if (self->in_hump)
    erg_add_place(self->arena, self->peaks, climb(self, &self->top));
  self->in_hump = false;
}

static void start_walk(search *self, double x) {
  end_hump(self);
  reading first = read_at(self, x);
  self->latest = (stretch){first, first, first};
}

static void walk_to(search *self, double x) {
  stretch *latest = &self->latest;
  if (x == latest->after.x)
    return;
  *latest = (stretch){latest->at, latest->after, read_at(self, x)};
  self->any_mass = self->any_mass || latest->after.height > 0;
  double lift = rise(latest, latest->at);
  double least = LEAST_RISE * latest->at.height + DBL_MIN;
  if (lift < -least) {
    end_hump(self);
  } else if (lift > least && (!self->in_hump || lift > rise(&self->top, self->top.at))) {
    self->top = *latest;
    self->in_hump = true;
  }
}

/* People put peaks at numbers of few digits, mostly of moderate size or near the range's own. */
static int digits_in(int decade, int top_decade) {
  bool large_for_range = decade > top_decade - 3;
  if (large_for_range || (decade >= -2 && decade < 5))
    return 4;
  return decade >= -9 && decade < 12 ? 3 : 1;
}

static void walk_ladder(search *self, double from, double to, int most_digits) {
  double length = fabs(0.5 * to - 0.5 * from) * 2;
  int top_decade = (int)ceil(log10(fmin(fmax(length, DBL_MIN), DBL_MAX))) - 1;
  int lowest = self->all_scales ? LOWEST_DECADE : (int)fmin(top_decade, 0) - USUAL_DECADES;
  start_walk(self, from);
  for (int decade = lowest; decade <= top_decade; decade++) {
    int digits = (int)fmin(digits_in(decade, top_decade), most_digits);
    int first = (int)pow(10, digits - 1);
    int exponent = decade + 1 - digits;
    double power = pow(10, fabs((double)exponent));
    for (int rung = first; rung < 10 * first; rung++) {
      /* Dividing gives the very double that the decimal in a program does. */
      double offset = exponent < 0 ? rung / power : rung * power;
      if (offset < length)
        walk_to(self, from + copysign(offset, to - from));
    }
  }
  walk_to(self, to);
}

static void walk_ladders(search *self) {
  const erg_curve *curve = self->curve;
  walk_ladder(self, curve->lo, curve->hi, 1);
  walk_ladder(self, curve->hi, curve->lo, 1);
  if (curve->hi > 0)
    walk_ladder(self, 0, curve->hi, 4);
  if (curve->lo < 0)
    walk_ladder(self, 0, curve->lo, 4);
}

void erg_find_peaks(erg_arena *arena, const erg_curve *curve, erg_places *peaks) {
  search self = {.arena = arena, .curve = curve, .peaks = peaks};
  start_walk(&self, curve->lo);
  for (int i = 1; i <= EVEN_POINTS; i++) {
    double along = (double)i / EVEN_POINTS;
    walk_to(&self, (1 - along) * curve->lo + along * curve->hi);
  }
  walk_ladders(&self);
  /* Formulas that cancel, such as (exp(x) - 1 - x) / x^2, are rubbish at the tiniest scales. */
  self.all_scales = !self.any_mass;
  if (self.all_scales)
    walk_ladders(&self);
  end_hump(&self);
  erg_add_place(arena, peaks, 0);
}
