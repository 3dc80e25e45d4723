#include "adapt/guess.h"

#include <math.h>

enum { PLAIN_STARTS = 50, MOST_STARTS = 5000, FEW_DIMENSIONS = 10 };

/* Coordinates often share their units and sign, so some guesses give them all the same. */
static void guess_widely(size_t dim, double *x, double decades, erg_stream *stream) {
  bool same_magnitude = erg_stream_below(stream, 4) == 0, same_sign = erg_stream_below(stream, 2);
  double plain_share = erg_stream_below(stream, 4) ? 0 : erg_stream_uniform(stream);
  double magnitude = 1, sign = 1;
  for (size_t i = 0; i < dim; i++) {
    if (i == 0 || !same_magnitude)
      magnitude = pow(10, erg_guess_between(stream, -decades, decades));
    if (i == 0 || !same_sign)
      sign = erg_stream_below(stream, 4) ? 1 : -1;
    bool plain = erg_stream_uniform(stream) < plain_share;
    x[i] = plain ? erg_guess_between(stream, -2, 2)
                 : sign * magnitude * erg_guess_between(stream, 0.8, 1.2);
  }
}

bool erg_guess_point(erg_target *target, erg_point *point, erg_stream *stream) {
  point->has_gradient = false;
  /* Only in few dimensions can luck find a support that is narrow in each. */
  int most = target->dim < FEW_DIMENSIONS ? 8 * MOST_STARTS : MOST_STARTS;
  for (int tries = 0; tries < most; tries++) {
    if (tries < PLAIN_STARTS) {
      for (size_t i = 0; i < target->dim; i++)
        point->x[i] = erg_guess_between(stream, -2, 2);
    } else {
      double widest = fmin(300, tries / 10.0);
      double decades =
          tries % 2 ? erg_guess_between(stream, 1, 4) : pow(widest, erg_stream_uniform(stream));
      guess_widely(target->dim, point->x, decades, stream);
    }
    point->log_density = target->eval(target, point->x, nullptr);
    if (isfinite(point->log_density))
      return true;
  }
  return false;
}
