/* The leading bits of a distance from an anchor name its piece, so pieces shrink towards the
 * anchor, where the function may be singular, and finding one takes no search. */
#include "dist/interpolant.h"

#include <gsl/gsl_poly.h>
#include <string.h>

#include "base/vectorised.h"

enum { BATCH = 256, NO_PIECE = 2 * ERG_SIDE_PIECES, PLACE_BITS = 52 - ERG_OCTAVE_BITS };

/* Relative; the incomplete gamma and beta functions are themselves about this rough. */
constexpr double TOLERANCE = 2e-14;

/* The probability beyond the furthest piece, on each side. */
constexpr double OUTSIDE = 0.001;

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
#pragma GCC unroll 10 /* so that the cosines are constants */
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

/* The pieces end at the distance `reach`. */
static void start(erg_interpolant *self, const erg_law *law, bool upper, double reach) {
  self->law = law;
  self->upper = upper;
  reach = fmin(fmax(reach, 1e-290), 1e290);
  self->first_key = (bits_of(reach) >> PLACE_BITS) - ERG_SIDE_PIECES;
  memset(self->pieces, 0, sizeof self->pieces);
  self->pieces[NO_PIECE].status = ERG_PIECE_REFUSED;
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

/* Each x's place along its piece, and the number of that piece, or NO_PIECE. */
ERG_VECTORISED static void locate(const erg_interpolant *self, size_t count, const double *x,
                                  double *restrict places, uint64_t *restrict numbers) {
  for (size_t i = 0; i < count; i++) {
    bool above = x[i] > self->divide;
    double distances[] = {distance_of(self, 0, x[i]), distance_of(self, 1, x[i])};
    double distance = above ? distances[1] : distances[0];
    uint64_t offset =
        (bits_of(distance) >> PLACE_BITS) - self->first_key; /* huge if NaN or negative */
    places[i] = place_of(distance);
    numbers[i] = offset < ERG_SIDE_PIECES ? offset + (above ? ERG_SIDE_PIECES : 0) : NO_PIECE;
  }
}

static bool is_good_once_fitted(erg_interpolant *self, uint64_t number) {
  erg_polynomial *piece = &self->pieces[number];
  if (piece->status == ERG_PIECE_UNTRIED)
    fit_piece(self, number >= ERG_SIDE_PIECES, self->first_key + number % ERG_SIDE_PIECES, piece);
  return piece->status == ERG_PIECE_GOOD;
}

ERG_CLONED static void apply(erg_interpolant *self, size_t count, const double *x,
                             double *results) {
  uint64_t numbers[BATCH];
  double places[BATCH];
  locate(self, count, x, places, numbers);
  for (size_t i = 0; i < count; i++) {
    const erg_polynomial *piece = &self->pieces[numbers[i]];
    if (__builtin_expect(piece->status == ERG_PIECE_GOOD, 1) ||
        is_good_once_fitted(self, numbers[i]))
      results[i] = value_of(piece, places[i]);
    else
      results[i] = self->exact(self->law, x[i], self->upper);
  }
}

void erg_interpolant_apply(erg_interpolant *self, size_t count, const double *x, double *results) {
  for (size_t done = 0; done < count; done += BATCH)
    apply(self, count - done < BATCH ? count - done : BATCH, x + done, results + done);
}
