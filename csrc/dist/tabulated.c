/* Each piece interpolates x as a polynomial in the share of the piece's mass, through every second
 * one of its nodes. The nodes between measure its error, and a piece that errs is halved. */
#include "dist/tabulated.h"

#include <float.h>
#include <math.h>

#include "base/sort.h"
#include "dist/peaks.h"

enum { DEGREE = 5, GAPS = 2 * DEGREE, FIRST_PIECES = 256, MOST_PIECES = 200000 };

constexpr double TOLERANCE = 1e-10;

/* A density with this share of its mass between two neighbouring doubles cannot be integrated. */
constexpr double UNRESOLVED = 1e-5;

/* Densities overflow in narrower pieces than this. */
constexpr double NARROWEST = 1e-290;

struct erg_piece {
  double lo, hi;
  double shares[DEGREE];
  double coefficients[DEGREE]; /* of Newton's form, without the constant */
  double mass, error;
  size_t next; /* the piece to the right; 0 after the last */
};

typedef struct {
  const erg_curve *curve;
  erg_piece *pieces;
  size_t count, capacity;
  double noise; /* rounding in the cdf's values */
  erg_tabulation status;
  double where;
} builder;

static void fail(builder *work, erg_tabulation status, double where) {
  if (work->status == ERG_TABULATED) {
    work->status = status;
    work->where = where;
  }
}

double erg_curve_at(const erg_curve *curve, double x) {
  bool at_end = x <= curve->lo || x >= curve->hi;
  return at_end && !curve->cumulative ? 0 : curve->at(curve->subject, x);
}

/* Lobatto's five-point rule. It looks at both ends, so no jump can hide beside one. Where
 * Simpson's rule is far from it, neither is trusted, and their difference is added to `doubt`. */
static double integrate(const erg_curve *curve, double lo, double hi, double at_ends,
                        double *doubt) {
  constexpr double node = 0.17267316464601143;
  double width = hi - lo;
  double sides = erg_curve_at(curve, lo + node * width) + erg_curve_at(curve, hi - node * width);
  double middle = erg_curve_at(curve, lo + 0.5 * width);
  double mass = width * (at_ends / 20 + sides * (49.0 / 180) + middle * (16.0 / 45));
  double difference = fabs(mass - width * (at_ends + 4 * middle) / 6);
  if (difference > 1e-3 * mass)
    *doubt += difference;
  return mass;
}

/* The mass up to each of the piece's Chebyshev nodes. Returns how much of it is in doubt. */
static double measure(builder *work, const erg_piece *piece, double *nodes, double *masses) {
  const erg_curve *curve = work->curve;
  double previous = erg_curve_at(curve, piece->lo);
  double doubt = 0;
  nodes[0] = piece->lo;
  masses[0] = 0;
  for (int i = 1; i <= GAPS; i++) {
    double along = 0.5 - 0.5 * cos(M_PI * i / GAPS);
    nodes[i] = i == GAPS ? piece->hi : piece->lo + along * (piece->hi - piece->lo);
    double value = erg_curve_at(curve, nodes[i]);
    double gained = curve->cumulative
                        ? value - previous
                        : integrate(curve, nodes[i - 1], nodes[i], previous + value, &doubt);
    if (gained < -1e6 * work->noise)
      fail(work, ERG_CURVE_FALLS, nodes[i]);
    masses[i] = masses[i - 1] + gained;
    previous = value;
  }
  return doubt;
}

/* The share of the piece's width that holds this share of its mass. */
static double interpolate(const erg_piece *piece, double share) {
  double along = 0;
  for (int i = DEGREE - 1; i >= 0; i--)
    along = (along + piece->coefficients[i]) * (share - piece->shares[i]);
  return along;
}

static void divide_differences(erg_piece *piece, const double *nodes, const double *masses) {
  double shares[DEGREE + 1];
  double differences[DEGREE + 1];
  for (int i = 0; i <= DEGREE; i++) {
    shares[i] = masses[2 * i] / piece->mass;
    differences[i] = (nodes[2 * i] - piece->lo) / (piece->hi - piece->lo);
  }
  for (int order = 1; order <= DEGREE; order++) {
    for (int i = DEGREE; i >= order; i--)
      differences[i] = (differences[i] - differences[i - 1]) / (shares[i] - shares[i - order]);
    piece->shares[order - 1] = shares[order - 1];
    piece->coefficients[order - 1] = differences[order];
  }
}

/* Whether the middle of each gap's mass falls inside that gap. The nodes alone do not show a spike
 * at the piece's end, which takes nearly all the mass after the last of them. */
static bool keeps_to_gaps(const erg_piece *piece, const double *nodes, const double *masses) {
  for (int i = 0; i < GAPS; i++) {
    double along = interpolate(piece, 0.5 * (masses[i] + masses[i + 1]) / piece->mass);
    double x = piece->lo + along * (piece->hi - piece->lo);
    if (!(x >= nodes[i] && x <= nodes[i + 1]))
      return false;
  }
  return true;
}

/* The largest error in mass at the nodes that were not interpolated, or NaN for a gross one. */
static double interpolation_error(const erg_piece *piece, const double *nodes,
                                  const double *masses) {
  double width = piece->hi - piece->lo;
  double error = 0;
  double unevenness = 0;
  for (int i = 1; i < GAPS; i += 2) {
    double share = masses[i] / piece->mass;
    double along = (nodes[i] - piece->lo) / width;
    double miss = fabs(interpolate(piece, share) - along);
    double density = (masses[i + 1] - masses[i - 1]) / ((nodes[i + 1] - nodes[i - 1]) / width);
    if (!(miss < 0.01 && isfinite(density)))
      return NAN;
    error = fmax(error, miss * density);
    unevenness = fmax(unevenness, fabs(share - along));
  }
  /* Rounding in x excuses some error, but must not hide a pole. */
  double rounding = 2 * DBL_EPSILON * fmax(fabs(piece->lo), fabs(piece->hi)) / width;
  return unevenness < 0.05 ? error - rounding * piece->mass : error;
}

static erg_piece fit_piece(builder *work, double lo, double hi, size_t next) {
  erg_piece piece = {.lo = lo, .hi = hi, .next = next};
  double nodes[GAPS + 1];
  double masses[GAPS + 1];
  double doubt = measure(work, &piece, nodes, masses);
  piece.mass = fmax(masses[GAPS], 0);
  divide_differences(&piece, nodes, masses);
  piece.error = doubt + interpolation_error(&piece, nodes, masses);
  if (isnan(piece.error) ||
      !keeps_to_gaps(&piece, nodes, masses)) /* a straight line does as well */
    return (erg_piece){lo, hi, {0}, {1}, piece.mass, piece.mass, next};
  return piece;
}

static bool can_halve(const erg_piece *piece) {
  return piece->hi - piece->lo > NARROWEST && nextafter(piece->lo, piece->hi) < piece->hi;
}

static void halve(erg_arena *arena, builder *work, size_t index) {
  erg_piece whole = work->pieces[index];
  double middle = whole.lo + 0.5 * (whole.hi - whole.lo);
  if (work->count >= MOST_PIECES) {
    fail(work, ERG_CURVE_IRREGULAR, middle);
    return;
  }
  work->pieces = erg_reserve(arena, work->pieces, &work->capacity, work->count + 1, sizeof whole);
  work->pieces[index] = fit_piece(work, whole.lo, middle, work->count);
  work->pieces[work->count++] = fit_piece(work, middle, whole.hi, whole.next);
}

/* No double lies inside the last step before an end, where a pole may still have mass. That comes
 * from the power law through the two doubles before it. */
static void extend_to_pole(const erg_curve *curve, erg_piece *piece) {
  bool at_lo = piece->lo == curve->lo;
  if (curve->cumulative || can_halve(piece) || !(at_lo || piece->hi == curve->hi))
    return;
  double nearest = at_lo ? piece->hi : piece->lo;
  double width = piece->hi - piece->lo;
  double height = erg_curve_at(curve, nearest);
  double power = log2(height / erg_curve_at(curve, at_lo ? nearest + width : nearest - width));
  if (power > 0 && power < 1)
    piece->mass = piece->error = width * height / (1 - power);
}

static double total_mass(const builder *work) {
  double total = 0;
  for (size_t i = 0; i < work->count; i++)
    total += work->pieces[i].mass;
  return total;
}

/* The total is taken afresh in each round, since a narrow peak shows its mass only by degrees. */
static void refine(erg_arena *arena, builder *work) {
  for (size_t before = 0; before < work->count && work->status == ERG_TABULATED;) {
    before = work->count;
    double allowed = TOLERANCE * total_mass(work) + 8 * work->noise;
    for (size_t i = 0; i < before; i++)
      if (work->pieces[i].error > allowed && can_halve(&work->pieces[i]))
        halve(arena, work, i);
  }
}

static void check_mass(builder *work, double total) {
  if (!(total > 1e6 * work->noise))
    fail(work, ERG_CURVE_EMPTY, work->curve->lo);
  for (size_t i = 0; i < work->count; i++) {
    const erg_piece *piece = &work->pieces[i];
    bool unresolved = !work->curve->cumulative && piece->error > UNRESOLVED * total;
    if (unresolved || !(piece->mass < DBL_MAX / MOST_PIECES))
      fail(work, ERG_CURVE_DIVERGES, piece->lo);
  }
}

static erg_inverse_table arrange(erg_arena *arena, const builder *work, double total) {
  erg_inverse_table table = {0, total, ERG_NEW(arena, erg_piece, work->count),
                             ERG_NEW(arena, double, work->count + 1),
                             ERG_NEW(arena, size_t, work->count + 1)};
  for (size_t step = 0, i = 0; step < work->count; step++, i = work->pieces[i].next) {
    erg_piece piece = work->pieces[i];
    if (piece.mass == 0)
      continue;
    if (!can_halve(&piece)) /* a jump of the cdf, which belongs to its right end */
      piece.lo = piece.hi = piece.lo < 0 && piece.hi > 0 ? 0 : piece.hi;
    table.below[table.count + 1] = table.below[table.count] + piece.mass / total;
    table.pieces[table.count++] = piece;
  }
  table.below[table.count] = 1;
  for (size_t i = 0, piece = 0; i <= table.count; i++) {
    while (table.below[piece + 1] < (double)i / (double)table.count)
      piece++;
    table.guide[i] = piece;
  }
  return table;
}

/* The ends of the first pieces, in order. Quadrature cannot overlook a peak that lies at one. */
static erg_places first_cuts(erg_arena *arena, const erg_curve *curve) {
  erg_places cuts = {};
  for (size_t i = 1; i < FIRST_PIECES; i++) {
    double along = (double)i / FIRST_PIECES;
    erg_add_place(arena, &cuts, (1 - along) * curve->lo + along * curve->hi);
  }
  for (size_t i = 0; i < curve->peak_count; i++)
    erg_add_place(arena, &cuts, curve->peaks[i]);
  if (!curve->cumulative)
    erg_find_peaks(arena, curve, &cuts);
  erg_add_place(arena, &cuts, curve->hi);
  uint64_t *scratch = ERG_NEW(arena, uint64_t, erg_sort_scratch(cuts.count));
  erg_sort(cuts.at, cuts.count, scratch);
  arena->release(arena, scratch);
  return cuts;
}

static void fit_first_pieces(erg_arena *arena, builder *work) {
  erg_places cuts = first_cuts(arena, work->curve);
  work->pieces = erg_reserve(arena, nullptr, &work->capacity, cuts.count, sizeof *work->pieces);
  double lo = work->curve->lo;
  for (size_t i = 0; i < cuts.count; i++) {
    double hi = fmin(cuts.at[i], work->curve->hi);
    if (hi > lo) {
      work->pieces[work->count] = fit_piece(work, lo, hi, work->count + 1);
      work->count++;
      lo = hi;
    }
  }
  work->pieces[work->count - 1].next = 0;
  arena->release(arena, cuts.at);
}

erg_tabulation erg_tabulate(erg_arena *arena, const erg_curve *curve, erg_inverse_table *table,
                            double *where) {
  builder work = {.curve = curve, .status = ERG_TABULATED};
  work.noise = DBL_EPSILON *
               fmax(fabs(erg_curve_at(curve, curve->lo)), fabs(erg_curve_at(curve, curve->hi)));
  fit_first_pieces(arena, &work);
  refine(arena, &work);
  for (size_t i = 0; i < work.count; i++)
    extend_to_pole(curve, &work.pieces[i]);
  double total = total_mass(&work);
  check_mass(&work, total);
  if (work.status == ERG_TABULATED)
    *table = arrange(arena, &work, total);
  arena->release(arena, work.pieces);
  *where = work.where;
  return work.status;
}

double erg_table_quantile(const erg_inverse_table *table, double probability) {
  size_t i = table->guide[(size_t)(probability * (double)table->count)];
  while (table->below[i + 1] < probability)
    i++;
  const erg_piece *piece = &table->pieces[i];
  double share = (probability - table->below[i]) / (table->below[i + 1] - table->below[i]);
  double x = piece->lo + (piece->hi - piece->lo) * interpolate(piece, share);
  x = x > piece->lo ? x : piece->lo;
  return x < piece->hi ? x : piece->hi;
}
