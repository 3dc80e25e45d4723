#include "stats/mixing.h"

#include <math.h>

/* Twice the mid-rank, less its mean. A NaN gets 0. */
static double centred_rank(const double *chain, size_t length, double value) {
  int balance = 0;
  for (size_t i = 0; i < length; i++)
    balance += (chain[i] < value) - (chain[i] > value);
  return balance;
}

/* Squared differences, unlike lagged products, are not biased towards 0 in a short chain. */
double erg_rank_autocorrelation(const double *chains, size_t count, size_t length) {
  double total = 0, varying = 0;
  for (const double *chain = chains; chain < chains + count * length; chain += length) {
    double squares = 0, differences = 0, previous = 0;
    for (size_t i = 0; i < length; i++) {
      double rank = centred_rank(chain, length, chain[i]);
      squares += rank * rank;
      differences += i > 0 ? (rank - previous) * (rank - previous) : 0;
      previous = rank;
    }
    if (squares > 0) {
      total += 1 - differences / squares / 2;
      varying++;
    }
  }
  return varying > 0 ? total / varying : NAN;
}
