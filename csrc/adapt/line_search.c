#include "adapt/line_search.h"

#include <float.h>
#include <math.h>

enum { MOST_PROBES = 40, MOST_EXPANSIONS = 80, MOST_REFINEMENTS = 80, SCAN_MARKS = 24 };

constexpr double LONGEST_STEP = 1e300;
constexpr double GOLDEN_SECTION = 0.381966;

typedef struct {
  double x, value;
} probe;

/* Anything but a finite density counts as outside the support. */
static probe probe_at(erg_target *target, erg_point *point, size_t i, double x) {
  double kept = point->x[i];
  point->x[i] = x;
  double value = isfinite(x) ? target->eval(target, point->x, nullptr) : NAN;
  point->x[i] = kept;
  return (probe){x, isfinite(value) ? value : -INFINITY};
}

static void move_to(erg_point *point, size_t i, probe place) {
  point->x[i] = place.x;
  point->log_density = place.value;
  point->has_gradient = false;
}

double erg_resolved_change(double log_density, double wanted) {
  return fmax(wanted, 1e-11 * fabs(log_density));
}

static double shortest_step(double x) {
  return fmax(4 * DBL_EPSILON * fabs(x), 1 / LONGEST_STEP);
}

/* One scale, or more where rounding would hide its effect. */
static double first_step(const erg_point *point, size_t i, double scale) {
  double step = scale * sqrt(erg_resolved_change(point->log_density, 1));
  return fmin(fmax(step, shortest_step(point->x[i])), LONGEST_STEP);
}

/* For a normal density this is (step / sd)^2. Beside a wall the open side speaks for both. */
static double bend(double centre, double left, double right) {
  if (isfinite(left) != isfinite(right))
    return 2 * fabs(centre - fmax(left, right));
  return fabs((centre - left) + (centre - right));
}

double erg_measure_coordinate(erg_target *target, erg_point *point, size_t i, double *scale) {
  double x = point->x[i], centre = point->log_density;
  double wanted = erg_resolved_change(centre, 1), shortest = shortest_step(x);
  double step = first_step(point, i, *scale);
  double too_short = 0, too_long = INFINITY, reach = 10, rise = 0;
  for (int probes = 0; probes < MOST_PROBES; probes++) {
    double left = probe_at(target, point, i, x - step).value;
    double right = probe_at(target, point, i, x + step).value;
    double ratio = isfinite(fmax(left, right)) ? bend(centre, left, right) / wanted : INFINITY;
    rise = fmax(fmax(left, right) - centre, 0);
    if (ratio > 0.1 && ratio < 10) {
      *scale = step / sqrt(ratio * wanted);
      return rise * rise / (2 * ratio * wanted);
    }
    *(ratio < 1 ? &too_short : &too_long) = step;
    if (too_long < 2 * too_short || too_long <= shortest)
      break;
    if (too_short >= LONGEST_STEP)
      return rise; /* flat or straight for ever, so there is no scale to find */
    if (too_short > 0 && too_long < INFINITY)
      step = sqrt(too_short) * sqrt(too_long);
    else
      step *= fmin(fmax(1 / sqrt(ratio), 1 / reach), reach);
    step = fmin(fmax(step, shortest), LONGEST_STEP);
    reach = fmin(reach * reach, 1e50);
  }
  *scale = (too_short > 0 ? too_short : step) / sqrt(wanted);
  return rise;
}

/* Walks uphill with growing steps until `best` lies between two lower probes. */
static void bracket(erg_target *target, erg_point *point, size_t i, probe *behind, probe *best,
                    probe *ahead) {
  double growth = 2;
  for (int steps = 0; steps < MOST_EXPANSIONS && ahead->value > best->value; steps++) {
    *behind = *best;
    *best = *ahead;
    *ahead = probe_at(target, point, i, best->x + growth * (best->x - behind->x));
    growth *= 1.2;
  }
}

/* The top of the parabola through three probes; NaN where they give none. */
static probe vertex(probe behind, probe best, probe ahead) {
  double length = ahead.x - behind.x;
  double back = (behind.x - best.x) / length, front = (ahead.x - best.x) / length;
  double back_slope = (behind.value - best.value) / back;
  double front_slope = (ahead.value - best.value) / front;
  double curvature = front_slope - back_slope, slope = front_slope - curvature * front;
  double offset = -slope / (2 * curvature);
  return (probe){best.x + offset * length, best.value + slope * offset / 2};
}

void erg_maximize_coordinate(erg_target *target, erg_point *point, size_t i, double scale,
                             double tolerance) {
  probe best = {point->x[i], point->log_density};
  double step = first_step(point, i, scale);
  probe behind = probe_at(target, point, i, best.x - step);
  probe ahead = probe_at(target, point, i, best.x + step);
  if (behind.value > ahead.value) {
    probe higher = behind;
    behind = ahead;
    ahead = higher;
  }
  bracket(target, point, i, &behind, &best, &ahead);

  /* Parabolas are quick, and golden sections between them are sure. */
  for (int round = 0; round < MOST_REFINEMENTS; round++) {
    probe top = vertex(behind, best, ahead);
    double drop = best.value - fmin(behind.value, ahead.value);
    if (top.value - best.value < tolerance || drop < tolerance)
      break;
    double further = fabs(ahead.x - best.x) > fabs(behind.x - best.x) ? ahead.x : behind.x;
    bool parabolic = round % 2 == 0 && isfinite(top.x) && top.x != best.x;
    double x = parabolic ? top.x : best.x + GOLDEN_SECTION * (further - best.x);
    if (x == best.x)
      break;
    probe next = probe_at(target, point, i, x);
    bool is_ahead = (x > best.x) == (ahead.x > best.x);
    if (next.value > best.value) {
      *(is_ahead ? &behind : &ahead) = best;
      best = next;
    } else {
      *(is_ahead ? &ahead : &behind) = next;
    }
  }
  move_to(point, i, best);
}

void erg_scan_coordinate(erg_target *target, erg_point *point, size_t i, erg_stream *stream) {
  probe best = {point->x[i], point->log_density};
  double phase = erg_stream_uniform(stream);
  for (int mark = -SCAN_MARKS; mark < SCAN_MARKS; mark++) {
    double place = (mark + phase) / SCAN_MARKS;
    probe next = probe_at(target, point, i, place * (20 + 80 * fabs(place)));
    best = next.value > best.value ? next : best;
  }
  move_to(point, i, best);
}

void erg_nudge_coordinate(erg_target *target, erg_point *point, size_t i, double offset,
                          double loss) {
  probe place = probe_at(target, point, i, point->x[i] + offset);
  if (place.value >= point->log_density - loss)
    move_to(point, i, place);
}
