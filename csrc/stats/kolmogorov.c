/* Three formulas share the work, each where it is quick and accurate: Smirnov's one-sided sum in
 * the tail, Durbin's matrix for small samples, and Pelz and Good's series for large ones. */
#include "stats/kolmogorov.h"

#include <math.h>

#include "base/cpu.h"
#include "base/linalg.h"
#include "base/special.h"

enum {
  /* From count * distance^2 = TAIL_START on, crossing both bounds has a relative chance of 4e-11.
   */
  TAIL_START = 4,
  MOST_FOR_MATRIX = 4096,
  MOST_STATES = 2 * 129, /* 2 (sqrt(TAIL_START * MOST_FOR_MATRIX) + 1) */
  LANES = 8,
  MOST_JUMP = 20, /* 1 / 21! is below rounding error */
  TAIL_TERMS = 2048,
};

/* Long sums have smooth terms that vanish at both ends, so a stride loses nothing. */
static double one_sided_tail(size_t count, double distance) {
  double n = (double)count;
  size_t stride = 1 + count / TAIL_TERMS;
  double sum = 0;
  for (size_t draws = 0; draws < count; draws += stride) {
    double j = (double)draws;
    double rest = (1 - distance) - j / n;
    if (rest <= 0)
      break;
    double log_choose = -erg_lbeta(j + 1, n - j + 1) - log(n + 1);
    sum += exp(log_choose + (n - j) * log(rest) + (j - 1) * log(distance + j / n));
  }
  return distance * sum * (double)stride;
}

/* Durbin's matrix divided by e: a Poisson process's step of 1 / n that stays inside the band. */
typedef struct {
  size_t states;
  double jump[MOST_JUMP + 1];
  /* What a jump from the band's bottom loses, by where it ends, and one to its top, by where it
   * starts. */
  double from_bottom[MOST_JUMP], to_top[MOST_JUMP];
  double corner;
} band;

static band make_band(size_t states, double overhang) {
  band made = {.states = states, .jump = {exp(-1)}};
  for (size_t size = 1; size <= MOST_JUMP; size++) {
    made.jump[size] = made.jump[size - 1] / (double)size;
    double lost = size <= states ? made.jump[size] * pow(overhang, (double)size) : 0;
    made.from_bottom[size - 1] = made.to_top[MOST_JUMP - size] = lost;
  }
  if (states <= MOST_JUMP && overhang > 0.5)
    made.corner = made.jump[states] * pow(2 * overhang - 1, (double)states);
  return made;
}

/* Both have MOST_JUMP zeros before them and LANES after. Whole vectors are quicker than a
 * remainder. */
ERG_CLONED static void step_band(const band *matrix, const double *restrict from,
                                 double *restrict to) {
  size_t states = matrix->states;
  size_t padded = (states + LANES - 1) / LANES * LANES;
  for (size_t state = 0; state < padded; state++) {
    const double *source = from + state + 1;
    double sum = 0;
#pragma GCC unroll 21
    for (ptrdiff_t size = 0; size <= MOST_JUMP; size++)
      sum += matrix->jump[size] * source[-size];
    to[state] = state < states ? sum : 0;
  }
  for (size_t state = 0; state < MOST_JUMP; state++)
    to[state] -= matrix->from_bottom[state] * from[0];
  to[states - 1] +=
      matrix->corner * from[0] - erg_dot(MOST_JUMP, matrix->to_top, from + states - MOST_JUMP);
}

/* The matrix is symmetric about its other diagonal, so the second half of the walk mirrors the
 * first. */
static double matrix_cdf(size_t count, double distance) {
  double n = (double)count;
  size_t middle = (size_t)(n * distance);
  band matrix = make_band(2 * middle + 1, (double)middle + 1 - n * distance);
  double storage[2][MOST_JUMP + MOST_STATES + LANES] = {};
  double *now = storage[0] + MOST_JUMP;
  double *before = storage[1] + MOST_JUMP;
  now[middle] = 1;
  for (size_t step = 0; step < (count + 1) / 2; step++) {
    double *next = before;
    step_band(&matrix, now, next);
    before = now;
    now = next;
  }
  const double *mirrored = count % 2 ? before : now;
  double inside = 0;
  for (size_t state = 0; state < matrix.states; state++)
    inside += now[state] * mirrored[matrix.states - 1 - state];
  /* Divides by the chance that the process has exactly n points. */
  return inside * sqrt(n) * exp(ERG_LOG_SQRT_2PI + erg_stirling_error(n));
}

/* The first four terms in powers of 1 / sqrt(n). */
static double series_cdf(size_t count, double distance) {
  double root = sqrt((double)count);
  double z = root * distance;
  double z2 = z * z;
  double z4 = z2 * z2;
  double z6 = z4 * z2;
  double term[4] = {};
  for (int k = 1; k <= 12; k++) {
    double half = M_PI * M_PI * (k - 0.5) * (k - 0.5);
    double weight = exp(-half / (2 * z2));
    double quadratic = 6 * z6 + 2 * z4 + half * (2 * z4 - 5 * z2 + half * (1 - 2 * z2));
    double cubic = half * (135 * z4 - 96 * z6 + half * (212 * z4 - 60 * z2 + half * (5 - 30 * z2)));
    term[0] += weight * 2 / z;
    term[1] += weight * (half - z2) / (3 * z4);
    term[2] += weight * quadratic / (36 * z6 * z);
    term[3] += weight * (cubic - 30 * z6 - 90 * z6 * z2) / (3240 * z6 * z4);

    double whole = M_PI * M_PI * k * k;
    weight = whole * exp(-whole / (2 * z2));
    term[2] -= weight / (18 * z2 * z);
    term[3] += weight * (3 * z2 - whole) / (108 * z6);
  }
  return sqrt(M_PI / 2) * (term[0] + (term[1] + (term[2] + term[3] / root) / root) / root);
}

double erg_kolmogorov_tail(size_t count, double distance) {
  double n = (double)count;
  if (n * distance <= 0.5)
    return 1;
  /* From one half on, no sample crosses both bounds. */
  if (distance >= 0.5 || n * distance * distance >= TAIL_START)
    return fmin(1, 2 * one_sided_tail(count, distance));
  double cdf = count <= MOST_FOR_MATRIX ? matrix_cdf(count, distance) : series_cdf(count, distance);
  return fmin(1, 1 - cdf);
}
