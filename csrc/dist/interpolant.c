/* The leading bits of a distance from an anchor name its piece, so pieces shrink towards the
 * anchor, where the function may be singular, and finding one takes no search. */
#include "dist/interpolant.h"

#include <gsl/gsl_poly.h>
#include <string.h>

#include "base/cpu.h"
#include "dist/families.h"

enum { LEAST_USES = 20000, BATCH = 256, PLACE_BITS = 52 - ERG_OCTAVE_BITS };

/* Relative; the incomplete gamma and beta functions are themselves about this rough. */
#define TOLERANCE 2e-14

/* The probability beyond the furthest piece, on each side. */
#define OUTSIDE 0.001

static inline uint64_t bits_of(double x) {
  uint64_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

static inline double distance_at(uint64_t key) {
  uint64_t bits = key << PLACE_BITS;
  double distance = 0;
  memcpy(&distance, &bits, sizeof distance);
  return distance;
}

static inline double distance_of(const erg_interpolant *self, int side, double x) {
  return (x - self->anchor[side]) * self->direction[side];
}

/* How far along its piece a distance is, from 0 to 1. */
static inline double place_of(double distance) {
  const uint64_t size = UINT64_C(1) << PLACE_BITS;
  return (double)(int64_t)(bits_of(distance) % size) / (double)size;
}

static inline double value_of(const erg_polynomial *piece, double place) {
  double square = place * place;
  double value = 0;
#pragma GCC unroll 8
  for (int i = ERG_PIECE_TERMS - 2; i > 0; i -= 2)
    value = (value + (piece->terms[i] + piece->terms[i + 1] * place)) * square;
  value = piece->terms[0] + (piece->terms[1] * place + value);
  value = value > piece->least ? value : piece->least;
  return value < piece->most ? value : piece->most;
}

/* The function near `*place` of a piece. The argument is rounded, so `*place` moves to match. */
static double sample(const erg_interpolant *self, int side, uint64_t key, double *place) {
  double start = distance_at(key);
  double width = distance_at(key + 1) - start;
  double x = self->anchor[side] + self->direction[side] * (start + *place * width);
  *place = (distance_of(self, side, x) - start) / width;
  return self->exact(self->law, x, self->upper);
}

static double chebyshev_place(double node) {
  return 0.5 - 0.5 * cos(M_PI * node / (ERG_PIECE_TERMS - 1));
}

static bool agrees(const erg_interpolant *self, int side, uint64_t key,
                   const erg_polynomial *piece) {
  static const double between_nodes[] = {0.5, 0.5 * (ERG_PIECE_TERMS - 1), ERG_PIECE_TERMS - 1.5};
  double allowed = TOLERANCE * fmin(fabs(piece->least), fabs(piece->most));
  for (size_t i = 0; i < sizeof between_nodes / sizeof *between_nodes; i++) {
    double place = chebyshev_place(between_nodes[i]);
    double value = sample(self, side, key, &place);
    if (!(fabs(value_of(piece, place) - value) < allowed))
      return false;
  }
  return true;
}

static void fit_piece(const erg_interpolant *self, int side, uint64_t key, erg_polynomial *piece) {
  enum { TERMS = ERG_PIECE_TERMS };
  double places[TERMS], values[TERMS], differences[TERMS], work[TERMS];
  for (int i = 0; i < TERMS; i++) {
    places[i] = chebyshev_place(i);
    values[i] = sample(self, side, key, &places[i]);
  }
  gsl_poly_dd_init(differences, places, values, TERMS);
  gsl_poly_dd_taylor(piece->terms, 0, differences, places, TERMS, work);
  piece->least = fmin(values[0], values[TERMS - 1]);
  piece->most = fmax(values[0], values[TERMS - 1]);
  /* Rounding must not have moved the ends, whose values bound the piece's. */
  bool spans = places[0] == 0 && places[TERMS - 1] == 1;
  bool finite = isfinite(piece->terms[TERMS - 1]) && isfinite(piece->terms[1]);
  bool good = spans && finite && agrees(self, side, key, piece);
  piece->status = good ? ERG_PIECE_GOOD : ERG_PIECE_REFUSED;
}

bool erg_interpolant_pays(const erg_law *law, size_t uses) {
  return uses >= LEAST_USES && !law->family->discrete && law->family != &erg_uniform;
}

/* The pieces end at the distance `reach`. */
static void start(erg_interpolant *self, const erg_law *law, bool upper, double reach) {
  self->law = law;
  self->upper = upper;
  reach = fmin(fmax(reach, 1e-290), 1e290);
  self->first_key = (bits_of(reach) >> PLACE_BITS) - ERG_SIDE_PIECES;
  memset(self->pieces, 0, sizeof self->pieces);
}

/* A round number near the median, so that the pieces' ends are exact. */
static double round_centre(const erg_law *law) {
  double median = erg_law_quantile(law, 0.5, false);
  double spread = erg_law_quantile(law, 0.25, true) - erg_law_quantile(law, 0.25, false);
  if (law->lo == 0 && median < 2 * spread)
    return 0;
  return isnormal(spread) ? median - remainder(median, exp2(logb(spread) - 8)) : median;
}

void erg_interpolate_tail(erg_interpolant *self, const erg_law *law, bool upper) {
  double centre = round_centre(law);
  double below = centre - erg_law_quantile(law, OUTSIDE, false);
  start(self, law, upper, fmax(below, erg_law_quantile(law, OUTSIDE, true) - centre));
  self->exact = erg_tail;
  self->divide = self->anchor[0] = self->anchor[1] = centre;
  self->direction[0] = -1;
  self->direction[1] = 1;
}

void erg_interpolate_quantile(erg_interpolant *self, const erg_law *law, bool upper) {
  start(self, law, upper, 0.5);
  self->exact = erg_law_quantile;
  self->divide = 0.5;
  self->anchor[0] = 0;
  self->anchor[1] = 1;
  self->direction[0] = 1;
  self->direction[1] = -1;
}

/* NULL if x has no good piece. */
static inline const erg_polynomial *find_piece(erg_interpolant *self, double x, double *place) {
  int side = x > self->divide;
  double distance = distance_of(self, side, x);
  uint64_t key = bits_of(distance) >> PLACE_BITS;
  if (key - self->first_key >= ERG_SIDE_PIECES) /* NaN and negative distances too */
    return NULL;
  erg_polynomial *piece = &self->pieces[side][key - self->first_key];
  if (piece->status == ERG_PIECE_UNTRIED)
    fit_piece(self, side, key, piece);
  *place = place_of(distance);
  return piece->status == ERG_PIECE_GOOD ? piece : NULL;
}

/* Two short loops overlap more of their items in the processor than one long one. */
ERG_CLONED static void apply(erg_interpolant *self, size_t count, const double *x,
                             double *results) {
  const erg_polynomial *pieces[BATCH];
  double places[BATCH];
  for (size_t i = 0; i < count; i++)
    pieces[i] = find_piece(self, x[i], &places[i]);
  for (size_t i = 0; i < count; i++)
    results[i] =
        pieces[i] ? value_of(pieces[i], places[i]) : self->exact(self->law, x[i], self->upper);
}

void erg_interpolant_apply(erg_interpolant *self, size_t count, const double *x, double *results) {
  for (size_t done = 0; done < count; done += BATCH)
    apply(self, count - done < BATCH ? count - done : BATCH, x + done, results + done);
}
